// The level-by-shield tables and charts.

for (const episode of data.runs.flatMap((run) => run.episodes)) {
  data.metrics.forEach((metric, index) => { episode[metric] = episode.scores[index]; });
}

const badges = (labels) => labels.map((label) => [html("span", { class: "label" }, label), " "]);

const METRICS = {
  legal_tc: "Legal TC", legal_spl: "Legal SPL", tc: "TC", cvr: "CVR", spd: "SPD", spl: "SPL",
  sed: "SED", ndtw: "nDTW", sdtw: "SDTW", cls: "CLS", kpa: "KPA",
  legal_sed: "Legal SED", legal_ndtw: "Legal nDTW", legal_sdtw: "Legal SDTW", legal_cls: "Legal CLS", legal_kpa: "Legal KPA",
};
const SHIELDS = ["off", "stop", "veto", "greedy", "explore", "mapped"];
const COLOURS = ["#7b8594", "#cc79a7", "#8c6d31", "#e69f00", "#0072b2", "#009e73", "#d55e00", "#56b4e9", "#000"];

const scaleOf = (metric) => (metric === "spd" ? 1 : 100);
const unitOf = (metric) => (metric === "spd" ? "links" : "%");
const figure = (metric, value) => (Math.round(scaleOf(metric) * value * 10) / 10).toFixed(1);

// Runs that differ only in level and shield, with a row for each shield.
function groupOf({ runs: indices, note, csv, latex }, number) {
  const group = { agent: data.runs[indices[0]].options.agent, note, runs: [], rows: [], number: number + 1, csv, latex };
  for (const index of indices) {
    const run = data.runs[index];
    const { level, shield } = run.options;
    let row = group.rows.find((each) => each.shield === shield && !each.cells.has(level));
    if (!row) {
      const repeated = group.rows.some((each) => each.shield === shield);
      row = { shield, name: repeated ? `${shield} (${run.name})` : shield, cells: new Map() };
      group.rows.push(row);
    }
    row.cells.set(level, run);
    group.runs.push(Object.assign(run, { index, group, row }));
  }
  const rank = (row) => (SHIELDS.includes(row.shield) ? SHIELDS.indexOf(row.shield) : SHIELDS.length);
  group.rows.sort((a, b) => rank(a) - rank(b));
  let spare = SHIELDS.length;
  for (const row of group.rows) {
    const own = SHIELDS.indexOf(row.name);
    row.colour = COLOURS[(own >= 0 ? own : spare++) % COLOURS.length];
  }
  group.levels = [...new Set(group.runs.map((run) => run.options.level))].sort();
  group.labels = group.runs[0].labels.filter((label) => group.runs.every((run) => run.labels.includes(label)));
  return group;
}

const ownLabels = (group, row) => [...new Set([...row.cells.values()].flatMap((run) => run.labels))]
  .filter((label) => !group.labels.includes(label));

function table(group, metric) {
  const cell = (run) => {
    if (!run?.intervals[metric]) return html("td", {}, "–");
    const [low, high] = run.intervals[metric].map((value) => figure(metric, value));
    return html("td", {}, html("a", { href: `#run=${run.index}`, title: "Show its episodes" },
      figure(metric, run.metrics[metric])), " ", html("small", {}, `${low}–${high}`),
      run.remarks.map((remark) => html("div", { class: "note" }, remark)));
  };
  const heading = (row) => html("th", { scope: "row" },
    html("span", { class: "swatch", style: `background:${row.colour}` }), row.name, " ", badges(ownLabels(group, row)));
  return html("table", {},
    html("thead", {}, html("tr", {}, html("th", {}, `${METRICS[metric]} (${unitOf(metric)}) by shield`),
      group.levels.map((level) => html("th", {}, `Level ${level}`)))),
    html("tbody", {}, group.rows.map((row) =>
      html("tr", {}, heading(row), group.levels.map((level) => cell(row.cells.get(level)))))));
}

function byRule(group) {
  const runs = group.levels.flatMap((level) => group.rows.map((row) => row.cells.get(level)))
    .filter((run) => run?.by_rule?.some(([, figure]) => figure !== "-"));
  if (runs.length === 0) return "";
  return html("details", { class: "by-rule scroll", ...(runs.length <= 8 && { open: "" }) },
    html("summary", {}, "Rules broken by kind, in % of those met"),
    html("table", {},
      html("thead", {}, html("tr", {}, html("th", {}, "Run"), runs[0].by_rule.map(([kind]) => html("th", {}, kind)))),
      html("tbody", {}, runs.map((run) => html("tr", {},
        html("th", { scope: "row" }, `Level ${run.options.level}, ${run.row.name}`),
        run.by_rule.map(([, figure]) => html("td", {}, figure)))))));
}

function chart(group, metric) {
  const [left, right, top, bottom] = [30, 356, 28, 168];
  const highest = Math.max(...group.runs.map((run) => run.intervals[metric][1]));
  const ceiling = [0.04, 0.2, 0.4, 0.6, 0.8].find((limit) => highest <= limit) ?? 1;
  const y = (value) => bottom - ((bottom - top) * value) / ceiling;
  const x = (level) => left + ((right - left) * (group.levels.indexOf(level) + 0.5)) / group.levels.length;

  const grid = [0, 1, 2, 3, 4].map((step) => (ceiling * step) / 4).map((value) => [
    svg("path", { d: `M${left} ${y(value)}H${right}`, stroke: "#e6eaef" }),
    svg("text", { x: left - 5, y: y(value) + 4, "text-anchor": "end" }, Math.round(100 * value)),
  ]);
  const series = group.rows.map((row, index) => {
    // Set side by side, so that equal values do not hide each other.
    const shift = 4 * (index - (group.rows.length - 1) / 2);
    const runs = group.levels.map((level) => row.cells.get(level)).filter(Boolean);
    const at = (run) => x(run.options.level) + shift;
    return svg("g", { stroke: row.colour, fill: row.colour },
      svg("polyline", { points: runs.map((run) => [at(run), y(run.metrics[metric])]).join(" "),
        fill: "none", "stroke-width": 1.8 }),
      runs.map((run) => [
        svg("path", { d: `M${at(run)} ${run.intervals[metric].map(y).join("V")}` }),
        svg("circle", { cx: at(run), cy: y(run.metrics[metric]), r: 2.6 },
          svg("title", {}, `${row.name}: ${figure(metric, run.metrics[metric])}%`)),
      ]));
  });
  const title = `${METRICS[metric]} (%), ${metric === "cvr" ? "lower" : "higher"} is better`;
  return svg("svg", { viewBox: "0 0 360 190", role: "img", "aria-label": title },
    svg("text", { class: "title", x: 0, y: 13 }, title), grid,
    group.levels.map((level) =>
      svg("text", { x: x(level), y: bottom + 17, "text-anchor": "middle" }, `Level ${level}`)),
    series);
}

function section(group, groups) {
  const holder = html("div", { class: "scroll" }, table(group, "legal_tc"));
  const choice = html("select", {},
    Object.entries(METRICS).map(([value, name]) => html("option", { value }, name)));
  choice.onchange = () => holder.replaceChildren(table(group, choice.value));
  return html("section", {},
    html("div", { class: "heading" },
      html("h2", {}, `${groups.length > 1 ? `${group.number}. ` : ""}Agent: ${group.agent}`),
      badges(group.labels), html("label", {}, "Metric ", choice),
      saveButton("CSV", "summary.csv", () => group.csv), saveButton("LaTeX", "table.tex", () => group.latex)),
    html("p", { class: "note" }, group.note),
    holder,
    html("div", { class: "charts" }, ["legal_tc", "tc", "cvr"].map((metric) => chart(group, metric))),
    byRule(group));
}

const groups = data.tables.map(groupOf);
byId("results").append(...groups.map((group) => section(group, groups)));
byId("footer").append([`Made by rulenav ${data.version}.`, ...new Set(data.runs.flatMap((run) => run.options.credit ?? []))].join(" "));
