// The curl commands and the Python that give a result again, and the figure that is drawn from it.

import { api, originOf } from "../api.js";
import { codeBlock } from "./actions.js";
import { h } from "./dom.js";

const INLINE_LENGTH = 90;
const JSON_BODY = "-H 'Content-Type: application/json'";

/** `named` maps any object that has a variable to that variable's name. */
export function pythonLiteral(value, named = new Map()) {
  const literal = (item) => pythonLiteral(item, named);
  if (named.has(value)) return named.get(value);
  if (value === null || value === undefined) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value !== "object") return JSON.stringify(value);
  const items = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}: ${literal(item)}`);
  return `{${items.join(", ")}}`;
}

export const shellQuoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

function pythonCall(first, fields, named) {
  const keywords = Object.entries(fields ?? {}).filter(([, value]) => value !== undefined);
  const parts = [
    ...(first ? [JSON.stringify(first)] : []),
    ...keywords.map(([key, value]) => `${key}=${pythonLiteral(value, named)}`),
  ];
  const inline = parts.join(", ");
  return `(${inline.length < INLINE_LENGTH ? inline : `\n${parts.map((part) => `    ${part},\n`).join("")}`})`;
}

/** Every result of an analysis that is somewhere in `value`. */
function resultsIn(value) {
  if (!(value instanceof Object)) return [];
  return value.provenance ? [value] : Object.values(value).flatMap(resultsIn);
}

function asPython(results, chart, stem) {
  const named = new Map(results.map((each, at) => [each, results[1] ? `result_${at + 1}` : "result"]));
  const lines = results.map((result) => {
    const { kind, ...fields } = result.provenance.request;
    return `${named.get(result)} = chromalex.run${pythonCall(kind, fields)}`;
  });
  if (!chart) return ["import chromalex", "", ...lines].join("\n");
  const own = named.get(chart.result);
  const subject = own ?? `drawable_types()["${chart.kind}"]${pythonCall(null, chart.result, named)}`;
  return [
    "import chromalex",
    ...(own ? [] : ["from chromalex.figures.drawable import drawable_types"]),
    "",
    ...lines,
    `figure = ${subject}.plot${pythonCall(chart.name, chart.options, named)}`,
    `# figure.save("${stem}.svg") writes it, and figure.table() has its data.`,
  ].join("\n");
}

const address = (path, query) => shellQuoted(location.origin + api.url(path, query));
const isJob = (result) => originOf(result).path.startsWith("/jobs/");

/** The call that gives the result, with more in its query. A job's is by the id of a new one. */
function curlCall(result, more) {
  const { path, query, body } = isJob(result) ? { path: "/jobs/ID", query: { wait: 60 } } : originOf(result);
  const sent = body === undefined ? "" : ` \\\n  ${JSON_BODY} \\\n  -d ${shellQuoted(JSON.stringify(body))}`;
  return `curl ${address(path, { ...query, ...more })}${sent}`;
}

function curlResult(result) {
  if (!isJob(result)) return curlCall(result);
  const request = shellQuoted(JSON.stringify(result.provenance.request));
  const submit = `curl ${address("/jobs")} \\\n  ${JSON_BODY} \\\n  -d ${request}`;
  return `${submit}\n\n# Then, with the id that it answers:\n${curlCall(result)}`;
}

function asCurl(results, chart, stem) {
  if (!chart) return results.map(curlResult).join("\n\n");
  const [note, saved] = [
    "# The figure. The format csv gives its data.",
    ` \\\n  -o ${shellQuoted(`${stem}.svg`)}`,
  ];
  if (results.length === 1 && results[0] === chart.result) {
    const options = JSON.stringify(chart.options ?? {});
    const query = { format: "svg", figure: chart.name, ...(options !== "{}" && { options }) };
    return `${curlResult(chart.result)}\n\n${note}\n${curlCall(chart.result, query)}${saved}`;
  }
  // Each result is saved, and then set into the body where a mark stands for it.
  const [mark, file] = [`mark${Math.random()}`, (at) => `result-${Number(at) + 1}.json`];
  const { result, name, options, kind = null } = chart;
  const body = JSON.stringify(
    { kind: kind ?? result.provenance.request.kind, result, name, options, format: "svg" },
    (_, value) => (results.includes(value) ? `${mark}:${results.indexOf(value)}` : value),
  );
  const parts = body.split(new RegExp(`"${mark}:(\\d+)"`));
  const words = parts.map((part, at) => (at % 2 ? `"$(cat ${file(part)})"` : shellQuoted(part)));
  return [
    ...results.map((each, at) => `${curlResult(each)} \\\n  -o ${file(at)}`),
    `${note}\nprintf %s ${words.join(" ")} |\n  curl ${address("/figures/export")} ${JSON_BODY} -d @-${saved}`,
  ].join("\n\n");
}

/** What a dialog shows for these results or, given a `chart`, for that figure and whatever it is drawn from. */
export function requestBlocks(sources, chart, stem) {
  // A view may draw from a lighter copy of a result, which shares its provenance.
  const whole = (copy) =>
    sources.find((each) => each === copy || (each.provenance && each.provenance === copy.provenance)) ?? copy;
  const drawn = chart && { ...chart, result: whole(chart.result) };
  const behind = drawn && (originOf(drawn.result) ? [drawn.result] : resultsIn(drawn.result));
  const results = [...new Set(drawn ? [...behind, ...resultsIn(drawn.options)] : sources)];
  const hint = ({ provenance: { version, data_sha256: hash } }) =>
    h("p", { class: "hint" }, `Chromalex ${version} · input data SHA-256 ${hash.slice(0, 16)}…`);
  return [
    results.every(originOf) && [h("h3", "curl"), codeBlock(asCurl(results, drawn, stem))],
    results.every((each) => each.provenance) && [
      h("h3", "Python"),
      codeBlock(asPython(results, drawn, stem)),
      results.map(hint),
    ],
  ];
}
