"""Samples a posterior with NumPyro's NUTS, in short chunks, until the chains have converged."""

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from chromalex.arrays import Floats
from chromalex.errors import InputError
from chromalex.memory.fitter.likelihood import compiled
from chromalex.memory.joint.batches import Density
from chromalex.memory.joint.posterior import Inputs, Posterior, Sizes, log_posterior, unpack, variances
from chromalex.memory.traced import Array, jax, jnp
from chromalex.stopping import stop_if_abandoned
from chromalex.work import Work, call

CHAINS, WARMUP = 4, 150
MOST_RHAT, MOST_DIVERGENT = 1.01, 0.001
_CHUNK, _AT_ONCE = 150, 5  # iterations
_MOST_DRAWS_FOR_EACH_EFFECTIVE = 40
_MOST_HALVINGS = 3
STATISTICS = ("diverging", "n_steps", "energy", "acceptance_rate")

Arrays = dict[str, Floats]


class NotConvergedError(InputError):
    """The chains did not converge in as many draws as they are allowed."""


class Diagnostics(NamedTuple):
    """These are the rank-normalized R-hat and the bulk effective sample size of each quantity."""

    rhat: Floats
    ess: Floats


@dataclass(frozen=True)
class Chains:
    """These are converged chains. Each array is chains by draws, with any further axes."""

    draws: Arrays
    rhat: float
    ess: float

    def __getitem__(self, name: str) -> Floats:
        """Gives the draws of all the chains, end to end."""
        chains, draws, *rest = self.draws[name].shape
        return self.draws[name].reshape(chains * draws, *rest)


def diagnose(draws: Floats) -> Diagnostics:
    """Takes chains by draws by quantities."""
    from arviz_stats.base import array_stats

    axes = {"chain_axis": 0, "draw_axis": 1}
    rhat, ess = array_stats.rhat(draws, **axes), array_stats.ess(draws, **axes)
    return Diagnostics(np.nan_to_num(rhat, nan=np.inf), np.nan_to_num(ess))


def sample(
    posterior: Posterior, name: str, ess: int, seed: int, work: Work, report: Callable[[float], None]
) -> Chains:
    """Extends the chains until every quantity has converged, and refuses them if that takes too long.

    Divergences halve the step size, and the draws before them are dropped.
    """
    states: list[Arrays | None] = [None] * CHAINS
    kept: list[Arrays] = []
    wanted, most = 3 * ess, _MOST_DRAWS_FOR_EACH_EFFECTIVE * ess
    done, halvings, halve = 0, 0, False
    while True:
        keys = [f"{name}: chain {chain}, chunk {done}" for chain in range(CHAINS)]
        chunks = {
            key: partial(_advance, posterior, state, (seed, chain), halve)
            for chain, (key, state) in enumerate(zip(keys, states, strict=True))
            if key not in work.checkpoints
        }
        for key, outcome in zip(chunks, work.map(call, chunks.values()), strict=True):
            work.checkpoints[key] = outcome
        states, draws = map(list, zip(*(map(_unpacked, work.checkpoints[key]) for key in keys), strict=True))
        done, halve = done + 1, False
        if done * _CHUNK > WARMUP:
            kept.append({key: np.stack([chain[key] for chain in draws]) for key in draws[0]})
        count = len(kept) * _CHUNK * CHAINS
        report(done / (done + max(wanted - count, 0) / (_CHUNK * CHAINS) + 1))
        divergent = sum(each["diverging"].sum() for each in kept)
        if divergent > MOST_DIVERGENT * max(count, wanted):
            if halvings == _MOST_HALVINGS:
                raise _refusal(name, f"{divergent:.0f} of {count:,} draws diverged, even in short steps")
            kept, halvings, halve = [], halvings + 1, True
        elif count >= wanted:
            joined = {key: np.concatenate([each[key] for each in kept], axis=1) for key in kept[0]}
            watched = np.concatenate([joined[key] for key in ("sd", "correlation", "latent")], axis=2)
            parts = np.array_split(watched, min(work.workers, watched.shape[2]), axis=2)
            rhat, found = map(np.concatenate, zip(*work.map(diagnose, parts), strict=True))
            if rhat.max() <= MOST_RHAT and found.min() >= ess:
                return Chains(joined, float(rhat.max()), float(found.min()))
            # Chains that stay apart are in different modes, which more draws will not mend.
            if count >= most or (count >= most / 4 and found.min() < ess / 20):
                state = (
                    f"R-hat is up to {rhat.max():.3f} and the least effective sample size {found.min():.0f}"
                )
                raise _refusal(name, f"after {count:,} draws, {state}")
            wanted = min(most, count * np.clip(1.1 * ess / max(found.min(), 1), 1.25, 2))


def _refusal(name: str, reason: str) -> NotConvergedError:
    return NotConvergedError(
        f"method: the posterior of {name!r} has not converged, so it is not reported: {reason}. The trials "
        "may not determine this model. Share some parameters with `vary`, narrow the `priors`, or use `ml`."
    )


def _advance(posterior: Posterior, saved: Arrays | None, seed: tuple[int, int], halve: bool) -> list[str]:
    """Runs one chunk of a chain, and gives its state and its draws as text that a checkpoint can hold."""
    rng, (begin, run) = np.random.default_rng(seed), _compiled_chain(posterior.density, posterior.sizes)
    with jax.enable_x64():
        inputs = jax.device_put(posterior.inputs)
        state = begin(inputs, posterior.start(rng), rng.integers(2**32, size=2, dtype=np.uint32))
        if saved:
            state = jax.tree.unflatten(jax.tree.structure(state), saved.values())
        if halve:
            state = state._replace(
                adapt_state=state.adapt_state._replace(step_size=state.adapt_state.step_size / 2)
            )
        parts = []
        for _ in range(_CHUNK // _AT_ONCE):
            stop_if_abandoned()
            state, draws = run(inputs, state)
            parts.append(jax.device_get(draws))
    leaves = {str(at): np.asarray(leaf) for at, leaf in enumerate(jax.tree.leaves(state))}
    return [
        _packed(leaves),
        _packed({key: np.concatenate([part[key] for part in parts]) for key in parts[0]}),
    ]


@lru_cache(maxsize=16)
def _compiled_chain(density: Density, sizes: Sizes) -> tuple[Any, Any]:
    from numpyro.infer.hmc import hmc

    def potential(inputs: Inputs) -> Callable[[Array], Array]:
        return lambda point: -log_posterior(density, sizes, inputs, point)

    first_state, next_state = hmc(potential_fn_gen=potential, algo="NUTS")

    def begin(inputs: Inputs, point: Array, key: Array) -> Any:
        # The coordinates are standardized already, better than a short warm-up could.
        settings = {"adapt_mass_matrix": False, "trajectory_length": None, "max_tree_depth": 8}
        state = first_state(
            point, WARMUP, 0.2, variances(sizes, inputs), model_args=(inputs,), rng_key=key, **settings
        )
        return jax.tree.map(lambda leaf: jnp.asarray(leaf, leaf.dtype), state)

    def run(inputs: Inputs, state: Any) -> tuple[Any, dict[str, Array]]:
        def step(state: Any, _: None) -> tuple[Any, dict[str, Array]]:
            state = next_state(state, model_args=(inputs,))
            statistics = state.diverging, state.num_steps, state.energy, state.accept_prob
            draw = {
                key: value.astype(jnp.float32)
                for key, value in unpack(sizes, inputs, state.z)[0]._asdict().items()
            }
            return state, draw | dict(zip(STATISTICS, statistics, strict=True))

        return jax.lax.scan(step, state, length=_AT_ONCE)

    return compiled(begin), compiled(run)


def _packed(arrays: Arrays) -> str:
    np.savez(file := io.BytesIO(), allow_pickle=False, **arrays)
    return base64.b64encode(file.getvalue()).decode()


def _unpacked(text: str) -> Arrays:
    return dict(np.load(io.BytesIO(base64.b64decode(text))))
