// The map of a review: the streets, the tracks and the findings.

const TRACK = "#0072b2";
const GROUPS = {
  attention: { colour: RED, label: "needs attention" },
  agrees: { colour: "#12784a", label: "agrees with the map" },
  other: { colour: "#8b95a5", label: "other" },
};
// More marks than this are drawn as plain dots, which is quick.
const MOST_MARKS = 300;

const path = (attributes, pieces) =>
  svg("path", { ...attributes, d: pieces.map((piece) => `M${piece.join("L")}`).join("") });
const middleOf = ([[x0, y0], [x1, y1]]) => [(x0 + x1) / 2, (y0 + y1) / 2];

// Each name once, as near to the middle as its street comes.
function streetNames(streets, view, { width, height }) {
  const spots = new Map();
  for (const [ends, name] of streets) {
    const [x, y] = view.project(middleOf(ends));
    const off = Math.abs(Math.hypot(x - width / 2, y - height / 2) - height / 4);
    if (name && !(spots.get(name)?.off < off)) spots.set(name, { off, at: [x, y - 10] });
  }
  return [...spots].map(([name, { at }]) => placed(at, svg("text", { "text-anchor": "middle" }, name)));
}

function markOf({ finding, at, facing }, view, chosen, choose) {
  const fill = GROUPS[finding.group].colour;
  const mark = placed(view.project(at),
    facing == null ? [] : turned(facing, svg("path", { d: "M0 0V-14", stroke: fill, "stroke-width": 2 })),
    svg("circle", { r: finding === chosen ? 8 : 5.5, fill: finding.signs.length ? fill : "#fff", stroke: finding.signs.length ? "#fff" : fill, "stroke-width": 2 }),
    svg("title", {}, finding.title));
  mark.setAttribute("class", "mark");
  mark.onpointerdown = (event) => {
    event.stopPropagation();
    choose(finding);
  };
  return mark;
}

function drawReviewMap(map, camera, findings, chosen, choose) {
  const box = map.getBoundingClientRect();
  const view = viewThrough(camera, [], box);
  const shows = (point) => view.shows(view.project(point));
  const streets = camera.scale < 0.15 ? [] : data.streets.filter(([ends]) => ends.some(shows));
  const near = camera.scale > 1;
  // The first findings are drawn last, and so on top.
  const spots = findings.flatMap((finding) => finding.spots).filter(({ at }) => shows(at)).reverse();
  const arrow = (ends) => placed(view.project(middleOf(ends)),
    turned(headingBetween(...ends), svg("path", { d: "M-3 2L0 -2L3 2", stroke: "#5d6878", "stroke-width": 1.3 })));
  const dots = () => Object.entries(GROUPS).reverse().map(([group, { colour }]) => path({ stroke: colour, "stroke-width": 7 },
    spots.filter(({ finding }) => finding.group === group).map(({ at }) => [view.project(at), view.project(at)])));
  const marks = spots.length > MOST_MARKS ? chosen?.spots ?? [] : spots;
  map.replaceChildren(svg("g", {},
    path({ stroke: "#d9dee6", "stroke-width": Math.max(2, Math.min(6 * camera.scale, 22)), class: "street" },
      streets.map(([ends]) => ends.map(view.project))),
    path({ stroke: RED, "stroke-width": 6, "stroke-opacity": 0.5 }, (chosen?.forbidden ?? []).map((ends) => ends.map(view.project))),
    near ? streets.filter(([, , oneWay]) => oneWay).map(([ends]) => arrow(ends)) : [],
    path({ stroke: TRACK, "stroke-width": 2.2, class: "track" }, data.tracks.filter((track) => track.length).map((track) => track.map(view.project))),
    data.tracks.filter((track) => track.length).map(([start]) =>
      placed(view.project(start), svg("circle", { r: 4.5, fill: "#fff", stroke: TRACK, "stroke-width": 2.2 }))),
    near ? streetNames(streets, view, box) : [],
    spots.length > MOST_MARKS ? dots() : [], marks.map((spot) => markOf(spot, view, chosen, choose)),
    scaleBar(camera, box, data.head.positions === "wgs84" ? "north" : "y"), creditOn(box, data.head.credit)));
}

function mapLegend() {
  const entry = (label, mark) => html("li", {}, svg("svg", { viewBox: "-16 -10 32 20" }, mark), label);
  const stroke = (attributes) => path(attributes, [[[-12, 0], [12, 0]]]);
  return [entry("track", stroke({ stroke: TRACK, "stroke-width": 2.2 })),
    ...Object.values(GROUPS).map(({ colour, label }) => entry(label, svg("circle", { r: 5, fill: colour }))),
    entry("the way that a sign faces", path({ stroke: "#5d6878", "stroke-width": 2 }, [[[0, 0], [12, 0]]])),
    entry("what the chosen sign forbids", stroke({ stroke: RED, "stroke-width": 6, "stroke-opacity": 0.5 })),
    entry("one-way in the map", svg("path", { d: "M-2 -3L2 0L-2 3", stroke: "#5d6878", "stroke-width": 1.3 }))];
}
