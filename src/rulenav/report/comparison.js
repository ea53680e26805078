// Two runs, paired by episode.

const RESAMPLES = 2000;

// A percentile bootstrap, with a fixed seed so that a page always shows the same figures.
function pairedInterval(differences) {
  let state = 1;
  const means = new Float64Array(RESAMPLES).map(() => {
    let sum = 0;
    for (let i = 0; i < differences.length; ++i) {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      sum += differences[Math.floor((state / 2 ** 32) * differences.length)];
    }
    return sum / differences.length;
  }).sort();
  return [0.025, 0.975].map((share) => means[Math.round(share * (RESAMPLES - 1))]);
}

// From an index in `a` to that of the same episode in `b`. An id alone may be another set's too.
function pairsOf(a, b) {
  if (a.streets !== b.streets) return new Map();
  const key = ({ id, route }) => JSON.stringify([id, route]);
  const others = new Map(data.routes[b.routes].map((each, index) => [key(each), index]));
  return new Map(data.routes[a.routes].flatMap((each, index) => (others.has(key(each)) ? [[index, others.get(key(each))]] : [])));
}

function comparisonOf(a, b, pairs) {
  if (pairs.size === 0) return html("p", {}, "These runs have no episode in common.");
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const records = Object.keys(METRICS).map((metric) => {
    const [first, second] = [[a, pairs.keys()], [b, pairs.values()]].map(([run, indices]) => [...indices].map((index) => run.episodes[index][metric]));
    const differences = second.map((value, index) => value - first[index]);
    const [low, high] = pairedInterval(differences);
    return { metric, a: mean(first), b: mean(second), difference: mean(differences), low, high,
      higher: differences.filter((each) => each > 0).length, lower: differences.filter((each) => each < 0).length };
  });
  const row = (each) => {
    const signed = (value) => (value > 0 ? "+" : "") + figure(each.metric, value);
    const better = (each.difference > 0) !== ["cvr", "spd"].includes(each.metric);
    const clear = each.low > 0 || each.high < 0;
    return html("tr", {}, html("th", { scope: "row" }, `${METRICS[each.metric]} (${unitOf(each.metric)})`),
      [each.a, each.b].map((value) => html("td", {}, figure(each.metric, value))),
      html("td", { class: clear ? (better ? "good" : "bad") : "" }, html("b", {}, signed(each.difference))),
      [`${signed(each.low)} to ${signed(each.high)}`, each.higher, each.lower].map((text) => html("td", {}, text)));
  };
  const sources = { run_a: a.name, run_b: b.name, privileges_a: a.labels.join("; "), privileges_b: b.labels.join("; "), credit: a.options.credit ?? "" };
  return html("div", { class: "scroll" },
    html("div", { class: "heading" }, html("h2", {}, `B against A, on ${count(pairs.size, "shared episode")}`),
      saveButton("CSV", "comparison.csv", () => recordsCsv(records.map((each) => ({ ...each, ...sources }))))),
    html("table", {}, html("thead", {}, html("tr", {},
      ["", "A", "B", "B − A", "95% paired interval", "B is higher in", "B is lower in"].map((name) => html("th", {}, name)))),
    html("tbody", {}, records.map(row))));
}
