"""The words of jobs' titles. A kind or a field that is not listed here is called by its name."""

# What each kind is called, and the word that leads to its data.
KINDS: dict[str, tuple[str, str]] = {
    "fit": ("Fit", "of"),
    "fit-choices": ("2AFC fit", "of"),
    "fit-pairs": ("Two-language 2AFC fit", "of"),
    "optimize": ("Partition", "of"),
    "certify": ("Proof", "for"),
    "sweep": ("Sweep", "against"),
    "language-optimum": ("Optimum and baseline", "for"),
    "resample": ("Resampling", "of"),
    "frontier": ("Efficiency frontier", "for"),
    "power": ("2AFC power", "for"),
    "wheel-power": ("Color-wheel power", "for"),
    # These are no jobs, but their bundles need a name.
    "language": ("Mode map", "of"),
    "simulate-2afc": ("Simulated 2AFC", "of"),
    **{f"cibelli-{n}": (f"Study {n} of Cibelli et al. 2016", "of") for n in "123"},
    "jraissati-douven": ("Jraissati & Douven 2017", "of"),
}

# Where a field's value goes in its phrase.
TEMPLATES: dict[str, str] = {
    "k": "k = {}",
    "s_weight": "weight of S {}",
    "palette": "on {}",
    "prior_languages": "inferred from {}",
    "colors": "on {}",
    "categories": "categories {}",
    "group_categories": "categories {}",
    "languages": "{}",
    **dict.fromkeys(("typed", "prototypes"), "from {}"),
    **dict.fromkeys(("ratings", "naming"), "from {}"),
    "preset": "of {}",
    **dict.fromkeys(("method", "models", "color_space", "design", "weights"), "{}"),
    "factors": "by {}",
    "group": "groups by {}",
    "vary": "varying {}",
    "conditions": "only {}",
    "keep": "only {}",
    "order": "growth over {}",
    "target_range": "targets between {}",
    "ess": "effective sample size {}",
    "bootstrap": "{} bootstrap refits",
    **dict.fromkeys(("confidence", "level"), "{} intervals"),
    "starts": "{} starts",
    "pso_start": "started from {}",
    "start_centers": "{}",
    "start": "from {}",
    "time_limit": "at most {} s",
    "samples": "{} samples",
    "steps": "{} steps",
    "step": "rotated by {} columns",
    "simulations": "{} simulations",
    "subjects": "{} subjects",
    "speakers": "{} speakers",
    "pairs": "{} pairs",
    "repetitions": "{} repetitions",
    "repetition_counts": "also {} repetitions",
    "min_chips": "terms on at least {} chips",
    "min_agreement": "at least {} agreement",
    "minor": "minor terms {}",
    "betas": "β = {}",
    "alpha": "α = {}",
    "delta_e": "ΔE = {}",
    "delays_ms": "delay {} ms",
}

# What a value is called in a field.
VALUES: dict[str, dict[object, str]] = {
    "palette": {
        "chips": "the WCS chips",
        "wcs-table": "the WCS's own table",
        "munsell": "the Munsell colors",
    },
    "method": {
        "bayes": "posterior",
        "rkk": "greedy restarts",
        "pso": "particle swarm",
        "pam": "PAM",
        "cec": "cross-entropy",
    },
    "models": {"paper": "the paper's models"},
    "color_space": {"cielab": "CIELAB", "cieluv": "CIELUV", "cam16ucs": "CAM16-UCS", "oklab": "Oklab"},
    "prior": {"wcs": "WCS"},
    "likelihood": {"paper": "as in the paper"},
    "match": {"all": "all languages"},
    "basis": {"mode-map": "mode maps"},
}

# The whole phrase of a switch, when off and when on. An empty one is left out.
SWITCHES: dict[str, tuple[str, str]] = {
    "by_subject": ("pooled only", "by subject"),
    "lapse": ("no guessing", "with guessing"),
    "persist": ("fixed budget", "extended if needed"),
    "thorough": ("quick", "thorough"),
    "srgb_only": ("any colors", "inside sRGB"),
    "skip_flagged": ("with flagged trials", "no flagged trials"),
}

# What the items of a field are, for when they are counted.
ITEMS: dict[str, str] = {
    **dict.fromkeys(("points", "colors"), "colors"),
    **dict.fromkeys(("weights", "prior"), "weights"),
    **dict.fromkeys(("languages", "prior_languages"), "languages"),
    **dict.fromkeys(("a", "b"), "typed categories"),
    **dict.fromkeys(("keep", "terms"), "terms"),
    "typed": "typed terms",
    "prototypes": "prototypes",
    "start_centers": "given centers",
    "start": "given labels",
    "models": "models",
    "conditions": "conditions",
}

PERCENTAGES = ("confidence", "level", "min_agreement", "power")
