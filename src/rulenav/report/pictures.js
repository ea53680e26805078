// The injected signs of each level: their scores, and pictures before and after.

const GOOD = "#0072b2";

function density({ weight, mean, deviation }, x) {
  return (weight * Math.exp(-(((x - mean) / deviation) ** 2) / 2)) / (deviation * Math.sqrt(2 * Math.PI));
}

// Of each sign's first take. `components` are drawn over the bars, and `limit` as a line.
function histogram(title, takes, key, { components = [], limit } = {}) {
  const [left, right, top, bottom, bins] = [34, 556, 28, 168, 40];
  const values = [...takes.map((take) => take[key]), ...(limit === undefined ? [] : [limit])];
  const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  const margin = Math.max((most - least) * 0.08, 1e-3);
  const [low, span] = [least - margin, most - least + 2 * margin];
  const counts = Array.from({ length: bins }, () => [0, 0]);
  for (const take of takes) counts[Math.floor((bins * (take[key] - low)) / span)][take.passed ? 0 : 1]++;
  const expected = (component, value) => (takes.length * density(component, value) * span) / bins;
  const highest = Math.max(...counts.map(([passed, failed]) => passed + failed));
  const x = (share) => left + (right - left) * share;
  const y = (count) => bottom - (bottom - top) * Math.min(count / highest, 1.06);

  const bar = (bin, from, to, fill) => svg("rect",
    { x: x(bin / bins), width: (right - left) / bins - 1, y: y(to), height: y(from) - y(to), fill, opacity: 0.55 });
  const curve = (component) => svg("polyline", { class: "component", fill: "none", stroke: "#1d2430", "stroke-width": 1.5,
    points: Array.from({ length: 201 }, (_, i) => [x(i / 200), y(expected(component, low + (span * i) / 200))]).join(" ") });
  return svg("svg", { viewBox: "0 0 570 192", role: "img", "aria-label": title },
    svg("text", { class: "title", x: 0, y: 14 }, title),
    [0, highest].map((count) => svg("text", { x: left - 5, y: y(count) + 4, "text-anchor": "end" }, count)),
    counts.map(([passed, failed], bin) => [bar(bin, 0, passed, GOOD), bar(bin, passed, passed + failed, RED)]),
    components.map(curve),
    limit === undefined ? [] : svg("path", { d: `M${x((limit - low) / span)} ${top}V${bottom}`, stroke: RED, "stroke-dasharray": "4 3" }),
    svg("path", { d: `M${left} ${bottom}H${right}`, stroke: "#8b95a5" }),
    [0.1, 0.3, 0.5, 0.7, 0.9].map((share) =>
      svg("text", { x: x(share), y: bottom + 16, "text-anchor": "middle" }, (low + span * share).toFixed(3))));
}

function scoreCharts(level) {
  if (level.takes.length === 0) return [];
  const charts = [histogram("Likeness to the artwork", level.takes, "likeness", { limit: level.least_likeness })];
  if (level.score_model !== null) {
    const { two_modes, low, high } = level.mixture ?? {};
    charts.push(histogram(`Alignment score: ${two_modes ? "two modes, the low one rejected" : "one mode, so it rejects nothing"}`,
      level.takes, "score", { components: level.mixture ? [low, high] : [] }));
  }
  return [html("div", { class: "charts scores" }, charts),
    html("p", { class: "note" }, "Each sign's first take: blue passed, and red was rejected.")];
}

function injectedLevel(level) {
  const facts = [
    `${level.standing} of ${level.planned} signs stand`, `${level.moved} moved`,
    `road mask: ${level.road_mask}`, `synthesis: ${level.synthesis}`,
    `alignment score: ${level.score_model ?? "none"}`];
  const pair = (example) => html("figure", {},
    ["before", "after"].map((when) => html("img", { src: example[when], alt: when })),
    html("figcaption", {}, `${example.category} at ${example.node}`));
  return [
    html("p", { class: "note" }, badges([level.source === "rendered" ? "rendered streets" : level.source]), facts.join(" · ")),
    html("div", { class: "pairs" }, level.examples.map(pair)),
    ...scoreCharts(level)];
}

if (data.pictures.length > 0) {
  const several = new Set(data.pictures.map((level) => level.benchmark)).size > 1;
  const holder = html("div");
  const choice = html("select", {}, data.pictures.map((level, value) =>
    html("option", { value }, `${several ? `${level.benchmark}, ` : ""}Level ${level.level}`)));
  choice.onchange = () => holder.replaceChildren(...injectedLevel(data.pictures[choice.value]));
  choice.selectedIndex = data.pictures.length - 1;
  choice.onchange();
  document.querySelector("main").append(html("section", { id: "pictures" },
    html("div", { class: "heading" }, html("h2", {}, "Signs in the pictures: before and after"), html("label", {}, "Show ", choice)),
    holder));
}
