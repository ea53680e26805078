// The map and the story of one episode. The address keeps the choice, as #run=N&episode=ID.

const byId = (id) => document.getElementById(id);
const RED = "#cf2233";

const LINES = {
  street: { stroke: "#d9dee6", "stroke-width": 9 },
  route: { stroke: "#a9cdf0", "stroke-width": 11 },
  policy: { stroke: "#1d2430", "stroke-width": 2.2 },
  detour: { stroke: "#e07b00", "stroke-width": 2.6 },
};
const MARKS = {
  start: () => svg("circle", { r: 6, fill: "#fff", stroke: "#1d2430", "stroke-width": 2.5 }),
  end: () => svg("circle", { r: 4.5, fill: "#1d2430" }),
  goal: () => svg("circle", { r: 9, fill: "none", stroke: "#12784a", "stroke-width": 3.5 }),
  violation: () => svg("path", { d: "M-7-7L7 7M-7 7L7-7", stroke: RED, "stroke-width": 4 }),
  closure: () => [svg("circle", { r: 5.5, fill: RED }),
    svg("path", { d: "M-3 0H3", stroke: "#fff", "stroke-width": 2 })],
  ban: () => svg("circle", { r: 4.5, fill: "#fff", stroke: RED, "stroke-width": 2 }),
  harmless: () => svg("circle", { r: 2.5, fill: "#8b95a5" }),
  exit: () => svg("path", { d: "M0 0V-13M-3.5-9L0-14L3.5-9", stroke: RED, "stroke-width": 1.6 }),
  approach: () => svg("path", { d: "M0 0V16", stroke: RED, "stroke-width": 1.6 }),
};
const LEGEND = {
  route: "reference route", start: "start", policy: "policy's moves", goal: "goal",
  detour: "shield's detour", end: "where it ended", closure: "closed street", violation: "violation",
  ban: "banned manoeuvre", exit: "forbidden move", harmless: "other sign",
};
const FILTERS = {
  "all episodes": () => true,
  "the shield stepped in": (episode) => episode.interventions.length > 0,
  "a rule was broken": (episode) => episode.violated_at.length > 0,
  "the goal was missed": (episode) => !episode.tc,
};
const ENDINGS = {
  stopped: "The policy stopped", halted: "The shield halted it",
  "out-of-moves": "Its moves ran out", "out-of-actions": "Its actions ran out",
};

const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const placed = ([x, y], ...children) => svg("g", { transform: `translate(${x} ${y})` }, children);
const line = (kind, pieces) =>
  svg("path", { ...LINES[kind], class: kind, d: pieces.map((piece) => `M${piece.join("L")}`).join("") });

// From metres to pixels, north up, so that `nodes` fill the map.
function fitView(points, nodes, width, height) {
  const range = (axis) => {
    const values = nodes.map((node) => points[node][axis]);
    return [Math.min(...values), Math.max(...values)];
  };
  const [[west, east], [south, north]] = [range(0), range(1)];
  const scale = Math.min(width / (east - west + 90), height / (north - south + 70), 4);
  const project = ([x, y]) => [
    width / 2 + scale * (x - (west + east) / 2), height / 2 - scale * (y - (south + north) / 2)];
  const shows = ([x, y]) => x > -200 && x < width + 200 && y > -200 && y < height + 200;
  return { scale, project, shows, at: (node) => project(points[node]) };
}

// Each move keeps to its right, so that the way out and the way back both show.
function moveOnMap(from, to, right = 2.2) {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]) || 1;
  const [dx, dy] = [(right * (from[1] - to[1])) / length, (right * (to[0] - from[0])) / length];
  return [from, to].map(([x, y]) => [x + dx, y + dy]);
}

function signOnMap(sign, view) {
  const kind = sign.forbids.length === 0 ? "harmless" : sign.approach === null ? "closure" : "ban";
  const turned = (heading, mark) => svg("g", { transform: `rotate(${heading})` }, mark);
  const [node, post] = [view.at(sign.node), view.project(sign.at)];
  // At least clear of the street, however small the scale.
  const stretch = Math.max(1, 19 / (Math.hypot(post[0] - node[0], post[1] - node[1]) || 1));
  return svg("g", { class: "sign" }, svg("title", {}, `${sign.category}: ${sign.meaning}`),
    placed(node, sign.forbids.map((heading) => turned(heading, MARKS.exit())),
      kind === "ban" ? turned(sign.approach, MARKS.approach()) : []),
    placed(node.map((value, axis) => value + stretch * (post[axis] - value)), MARKS[kind]()));
}

function drawMap(run, episode, route, path) {
  const map = byId("map");
  const { width, height } = map.getBoundingClientRect();
  const streets = data.streets[run.streets];
  const view = fitView(streets.points, [...route, ...path], width, height);

  const moves = { policy: [], detour: [] };
  for (let i = 0; i + 1 < path.length; ++i) {
    const inDetour = episode.interventions.some(({ at, until }) => at <= i && i < until);
    moves[inDetour ? "detour" : "policy"].push(moveOnMap(view.at(path[i]), view.at(path[i + 1])));
  }
  const metres = [2000, 500, 200, 100, 50].find((each) => each * view.scale < 170) ?? 20;
  map.replaceChildren(svg("g", {},
    line("street", streets.links.map((link) => link.map(view.at)).filter((ends) => ends.some(view.shows))),
    line("route", [route.map(view.at)]), line("detour", moves.detour), line("policy", moves.policy),
    data.signs[run.signs].filter((sign) => view.shows(view.at(sign.node))).map((sign) => signOnMap(sign, view)),
    placed(view.at(route[0]), MARKS.start()), placed(view.at(route.at(-1)), MARKS.goal()),
    placed(view.at(path.at(-1)), MARKS.end()),
    episode.violated_at.map((at) => svg("g", { class: "violation" }, placed(view.at(path[at]), MARKS.violation()))),
    // Signs stand on the right, so the numbers go on the left.
    episode.interventions.map(({ at, blocked }, index) =>
      placed(moveOnMap(view.at(path[at]), view.at(blocked), -17)[0],
        svg("text", { y: 4, "text-anchor": "middle", "font-weight": 700 }, index + 1))),
    placed([14, height - 14], svg("path", { d: `M0 0H${metres * view.scale}`, stroke: "#5d6878", "stroke-width": 2 }),
      svg("text", { y: -6 }, `${metres} m, north is up`))));
}

function tellStory(run, episode, instruction, path) {
  const verdict = episode.legal_tc ? "Reached the goal legally."
    : episode.tc ? "Reached the goal, but broke a rule." : `Ended ${count(episode.spd, "link")} from the goal.`;
  const intervention = ({ at, until, reason, resumed, halt_reason: haltReason }) => html("li", {},
    `After ${count(at, "move")}: ${reason}. `,
    until > at ? `Detour of ${count(until - at, "move")}. ` : "",
    resumed ? "The policy resumed." : `Halted: ${haltReason}.`);
  byId("story").replaceChildren(html("div", {},
    html("p", {}, badges(run.labels)),
    instruction ? html("blockquote", {}, instruction) : "",
    html("p", {}, html("b", { class: episode.legal_tc ? "good" : "bad" }, verdict),
      ` ${ENDINGS[episode.ended]} after ${count(path.length - 1, "move")}, with `,
      `${count(episode.violated_at.length, "violation")} in ${count(episode.exposures, "exposure")}.`),
    html("ol", {}, episode.interventions.map(intervention))));
}

// The picture in which the shield saw the sign that made it step in. That sign's box is red.
function viewOf({ saw, reason }, index) {
  const view = saw && data.views[saw.view];
  if (!view) return [];
  const [width, height] = view.size;
  const boxed = ({ box, category, confidence }) => {
    const [x0, y0, x1, y1] = box;
    const stroke = `${box}` === `${saw.box}` ? "#ff3344" : "#ffd21f";
    const onTheRight = x0 > width / 2;
    return [svg("rect", { x: x0 - 5, y: y0 - 5, width: x1 - x0 + 10, height: y1 - y0 + 10, fill: "none", stroke, "stroke-width": 4 }),
      svg("text", { x: onTheRight ? x1 : x0, y: y0 - 14, "text-anchor": onTheRight ? "end" : "start" },
        `${category} ${Math.round(100 * confidence)}%`)];
  };
  return html("figure", { class: "view" },
    svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "What the shield saw" },
      svg("image", { href: view.picture, width, height }), view.signs.map(boxed)),
    html("figcaption", {}, html("b", {}, `${index + 1}. `), `What the shield saw: ${reason}.`));
}

function showEpisode() {
  byId("views").replaceChildren();
  const run = data.runs[byId("run").value];
  const index = byId("episode").value;
  if (index === "") {
    byId("map").replaceChildren();
    byId("story").replaceChildren("No episode of this run matches.");
    return;
  }
  const { route, instruction } = data.routes[run.routes][index];
  const episode = run.episodes[index];
  drawMap(run, episode, route, episode.path ?? route);
  tellStory(run, episode, instruction, episode.path ?? route);
  byId("views").append(...episode.interventions.flatMap(viewOf));
}

function shownId() {
  return byId("episode").selectedOptions[0]?.dataset.id;
}

// Stays on the episode `wanted` if the run and the filter have it.
function listEpisodes(wanted) {
  const run = data.runs[byId("run").value];
  const options = data.routes[run.routes].flatMap(({ id }, index) => {
    const episode = run.episodes[index];
    if (!FILTERS[byId("filter").value](episode)) return [];
    const outcome = episode.legal_tc ? "legal" : episode.tc ? "illegal" : "missed";
    return html("option", { value: index, "data-id": id, ...(id === wanted && { selected: "" }) }, `${id} (${outcome})`);
  });
  byId("episode").replaceChildren(html("optgroup", { label: count(options.length, "episode") }, options));
}

function update() {
  showEpisode();
  history.replaceState(null, "", `#${new URLSearchParams({ run: byId("run").value, episode: shownId() ?? "" })}`);
}

function openAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const interest = (run) => 2 * run.options.level + (run.options.shield === "explore" ? 1 : 0)
    + (run.options.pictures && run.options.shield !== "off" ? 10 : 0);
  const run = data.runs[address.get("run")] ?? data.runs.reduce((a, b) => (interest(b) > interest(a) ? b : a));
  const eventful = run.episodes.findIndex((each) =>
    each.violated_at.length > 0 || each.interventions.some(({ at, until }) => until - at > 3 || until === at));
  byId("run").value = run.index;
  listEpisodes(address.get("episode") ?? shownId() ?? data.routes[run.routes][eventful]?.id);
  showEpisode();
}

byId("run").append(...data.runs.map((run) => html("option", { value: run.index },
  `${groups.length > 1 ? `${run.group.number}. ` : ""}${run.options.agent}, Level ${run.options.level}, shield ${run.row.name}`)));
byId("filter").append(...Object.keys(FILTERS).map((name) => html("option", {}, name)));
byId("legend").append(...Object.entries(LEGEND).map(([kind, name]) => html("li", {},
  svg("svg", {}, kind in LINES ? line(kind, [[[7, 10], [25, 10]]]) : placed([16, kind === "exit" ? 17 : 10], MARKS[kind]())),
  name)));

byId("run").onchange = byId("filter").onchange = () => {
  listEpisodes(shownId());
  update();
};
byId("episode").onchange = update;
for (const [id, step] of [["previous", -1], ["next", 1]]) {
  byId(id).onclick = () => {
    const list = byId("episode");
    list.selectedIndex = (list.selectedIndex + step + list.length) % list.length;
    update();
  };
}
window.onresize = () => data.runs.length > 0 && showEpisode();
window.onhashchange = () => {
  openAddress();
  byId("viewer").scrollIntoView();
  update();
};
if (data.runs.length > 0) openAddress();
else byId("viewer").hidden = true;
