// The controls. The address keeps the choice, as #run=N&beside=N&episode=ID&step=N.

const FILTERS = {
  "all episodes": () => true,
  "failures": (episode) => !episode.legal_tc,
  "a rule was broken": (episode) => episode.violated_at.length > 0,
  "the goal was missed": (episode) => !episode.tc,
  "the shield stepped in": (episode) => episode.interventions.length > 0,
  "the two runs differ": (episode, other) => other && other.legal_tc !== episode.legal_tc,
};

const camera = {};
let pairs = new Map();
let panels = [];
let playing = null;

const chosenRun = () => data.runs[byId("run").value];
const otherRun = () => data.runs[byId("beside").value];
const shownId = () => byId("episode").selectedOptions[0]?.dataset.id;
const listed = () => [...byId("episode").options].map((option) => episodeOf(chosenRun(), option.value));
const titleOf = (run) =>
  `${groups.length > 1 ? `${run.group.number}. ` : ""}${run.options.agent}, Level ${run.options.level}, shield ${run.row.name}`;
const stepIn = ({ steps }) => steps[Math.min(byId("step").value, steps.length - 1)];

function drawMaps() {
  for (const panel of panels) drawMap(panel.map, camera, panel.shown, stepIn(panel));
}

function fitMaps() {
  if (panels.length === 0) return;
  const points = panels.flatMap(({ shown }) => [...shown.route, ...shown.path].map((node) => shown.streets.points[node]));
  Object.assign(camera, cameraOn(points, panels[0].map.getBoundingClientRect()));
  drawMaps();
}

function showStep() {
  byId("counter").replaceChildren(`${Number(byId("step").value) + 1} of ${Number(byId("step").max) + 1}`);
  for (const panel of panels) panel.now.replaceChildren(stepOf(panel.shown, stepIn(panel)));
}

function panelOf(shown, title) {
  const map = svg("svg", { class: "map", role: "img", "aria-label": "Map of the episode" });
  const now = html("div");
  letWander(map, camera, drawMaps);
  const element = html("div", { class: "panel" }, title ? html("h3", {}, title) : "", map,
    html("aside", {}, now, storyOf(shown)), html("div", { class: "views" }, sightingsOf(shown)));
  return { shown, map, now, element, steps: stepsOf(shown) };
}

// At the end of the episode, unless a step is given.
function showEpisode(step) {
  const [run, other, index] = [chosenRun(), otherRun(), byId("episode").value];
  panels = [];
  if (index !== "") panels.push(panelOf(episodeOf(run, index), other && `A: ${titleOf(run)}`));
  if (index !== "" && pairs.has(Number(index))) panels.push(panelOf(episodeOf(other, pairs.get(Number(index))), `B: ${titleOf(other)}`));
  byId("panels").className = panels.length > 1 ? "two" : "";
  byId("panels").replaceChildren(...(index === "" ? ["No episode of this run matches."] : panels.map(({ element }) => element)));
  byId("step").max = Math.max(0, ...panels.map(({ steps }) => steps.length - 1));
  byId("step").value = step ?? byId("step").max;
  fitMaps();
  showStep();
}

// Stays on the episode `wanted` if the run and the filter have it.
function listEpisodes(wanted) {
  const [run, other, passes] = [chosenRun(), otherRun(), FILTERS[byId("filter").value]];
  const options = data.routes[run.routes].flatMap(({ id }, index) => {
    const [episode, twin] = [run.episodes[index], other?.episodes[pairs.get(index)]];
    if (!passes(episode, twin) && !(twin && passes(twin, episode))) return [];
    const outcome = episode.legal_tc ? "legal" : episode.tc ? "illegal" : "missed";
    return html("option", { value: index, "data-id": id, ...(id === wanted && { selected: "" }) }, `${id} (${outcome})`);
  });
  byId("episode").replaceChildren(html("optgroup", { label: count(options.length, "episode") }, options));
}

function chooseRuns() {
  const [run, other] = [chosenRun(), otherRun()];
  pairs = other ? pairsOf(run, other) : new Map();
  byId("comparison").replaceChildren(other ? comparisonOf(run, other, pairs) : "");
  const geoJson = saveButton("GeoJSON", "episodes.geojson", () => geoJsonOf(run, listed()));
  if (!data.streets[run.streets].origin) Object.assign(geoJson, { disabled: true, title: "This run has no coordinates. Run it again to add them." });
  byId("exports").replaceChildren(saveButton("CSV", "episodes.csv", () => recordsCsv(listed().map(recordOf))), " ", geoJson);
}

function keepAddress() {
  const address = { run: byId("run").value, ...(otherRun() && { beside: byId("beside").value }), episode: shownId() ?? "",
    ...(byId("step").value !== byId("step").max && { step: byId("step").value }) };
  history.replaceState(null, "", `#${new URLSearchParams(address)}`);
}

function openAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const named = (key) => data.runs.find((run) => `${run.index}` === address.get(key));
  const interest = (run) => 2 * run.options.level + (run.options.shield === "explore" ? 1 : 0)
    + (run.options.pictures && run.options.shield !== "off" ? 10 : 0);
  const run = named("run") ?? data.runs.reduce((a, b) => (interest(b) > interest(a) ? b : a));
  const eventful = run.episodes.findIndex((each) =>
    each.violated_at.length > 0 || each.interventions.some(({ at, until }) => until - at > 3 || until === at));
  byId("run").value = run.index;
  byId("beside").value = named("beside")?.index ?? "";
  chooseRuns();
  listEpisodes(address.get("episode") ?? shownId() ?? data.routes[run.routes][eventful]?.id);
  showEpisode(address.get("step"));
}

function goToStep(step) {
  byId("step").value = step;
  drawMaps();
  showStep();
}

function pause() {
  clearInterval(playing);
  playing = null;
  byId("play").replaceChildren("Play");
  keepAddress();
}

function play() {
  const atEnd = () => byId("step").value === byId("step").max;
  if (atEnd()) goToStep(0);
  playing = setInterval(() => (atEnd() ? pause() : goToStep(Number(byId("step").value) + 1)), 250);
  byId("play").replaceChildren("Pause");
}

// Any control stops the playing, and updates the address.
function on(id, event, act) {
  byId(id)[event] = () => {
    act();
    pause();
  };
}

for (const id of ["run", "beside", "filter"]) {
  on(id, "onchange", () => {
    if (id !== "filter") chooseRuns();
    listEpisodes(shownId());
    showEpisode();
  });
}
on("episode", "onchange", () => showEpisode());
on("step", "oninput", () => goToStep(byId("step").value));
for (const [episode, step, by] of [["previous", "back", -1], ["next", "on", 1]]) {
  on(episode, "onclick", () => {
    const list = byId("episode");
    list.selectedIndex = (list.selectedIndex + by + list.length) % list.length;
    showEpisode();
  });
  on(step, "onclick", () => {
    const steps = Number(byId("step").max) + 1;
    goToStep((Number(byId("step").value) + by + steps) % steps);
  });
}
for (const [id, factor] of [["nearer", 1.5], ["further", 1 / 1.5]]) {
  byId(id).onclick = () => {
    zoom(camera, factor);
    drawMaps();
  };
}
byId("fit").onclick = window.onresize = fitMaps;
byId("play").onclick = () => (playing ? pause() : play());
window.onhashchange = () => {
  openAddress();
  byId("viewer").scrollIntoView();
  pause();
};

for (const id of ["run", "beside"]) byId(id).append(...data.runs.map((run) => html("option", { value: run.index }, titleOf(run))));
byId("filter").append(...Object.keys(FILTERS).map((name) => html("option", {}, name)));
byId("legend").append(...Object.entries(LEGEND).map(([kind, name]) => html("li", {},
  svg("svg", {}, kind in LINES ? line(kind, [[[7, 10], [25, 10]]]) : placed([16, { exit: 17, belief: 25 }[kind] ?? 10], MARKS[kind]())),
  name)));
if (data.runs.length > 0) openAddress();
else byId("viewer").hidden = true;
