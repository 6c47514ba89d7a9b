// The frontier with the languages on it, and the prior on the grid.

import {
  band,
  dots,
  INK,
  labels,
  line,
  MUTED,
  munsellGrid,
  plot,
  ramp,
  SERIES,
  withRamp,
} from "../../charts/index.js";
import { fmt } from "../../ui/index.js";

const GROUPS = [
  { label: "WCS languages", has: ["wcs"], color: SERIES[1], shape: "circle", r: 3 },
  { label: "Other languages", has: ["marjieh", "berlin-kay"], color: SERIES[3], shape: "triangle", r: 4.5 },
  { label: "Your languages", has: ["upload", "partition"], color: SERIES[4], shape: "diamond", r: 4.5 },
  { label: "W-optimal partitions", has: ["optimum"], color: MUTED, shape: "square", r: 3, hollow: true },
];

const place = (points) => ({
  x: points.map((point) => point.complexity),
  y: points.map((point) => point.accuracy),
});

const tip = ({ name, terms, epsilon, beta, gnid }) =>
  `${name}, ${fmt.count(terms, "term")}\nε ${fmt.fixed(epsilon, 3)} · β ${fmt.fixed(beta, 4)} · gNID ${fmt.fixed(gnid)}`;

export function frontierChart({ result, optima, whole, system, onLanguage }) {
  const systems = result.languages.filter(({ source }) => optima || source !== "optimum");
  const [current, chosen] = [system?.optimal, system?.score ? [system.score] : []];
  const farthest = Math.max(...place([...systems, ...chosen]).x, current?.complexity ?? 0, 2.5);
  const right = whole ? result.max_complexity : Math.min(farthest * 1.08, result.max_complexity);
  const beyond = result.frontier.findIndex((point) => point.complexity > right);
  const curve = place(beyond < 0 ? result.frontier : result.frontier.slice(0, beyond + 1));
  const top = Math.max(...curve.y) * 1.05 || 1;
  return plot({
    x: { label: "Complexity, I(M;W) (bits)", domain: [0, right || 1] },
    y: { label: "Accuracy, I(W;U) (bits)", domain: [0, top] },
    height: (width) => Math.min(420, Math.max(300, width * 0.55)),
    marks: [
      band({ x: curve.x, low: curve.y, high: top, color: INK, opacity: 0.06, label: "Beyond the frontier" }),
      line({ ...curve, color: INK, label: "Frontier" }),
      GROUPS.map(({ has, ...style }) => {
        const members = systems.filter(({ source }) => has.includes(source));
        const onClick = (index) => onLanguage(members[index].id);
        return members.length > 0 && dots({ ...place(members), ...style, tips: members.map(tip), onClick });
      }),
      current &&
        dots({
          ...place([current]),
          color: SERIES[2],
          shape: "diamond",
          r: 6,
          label: `Optimal at β = ${fmt.number(current.beta, 5)}`,
        }),
      dots({ ...place(chosen), color: INK, r: 5, tips: chosen.map(tip) }),
      labels({ ...place(chosen), text: chosen.map(({ name }) => name), dy: 16, color: INK }),
    ],
  });
}

export function priorChart({ prior }, chips) {
  const domain = [0, Math.max(...prior)];
  const grid = munsellGrid({
    chips,
    fills: prior.map(ramp(domain)),
    tips: (index) => `p = ${fmt.number(prior[index])}`,
  });
  return withRamp(grid, { domain, label: "Probability" });
}
