// The list of findings, and what the user makes of them.

// In the order in which they are listed.
const VERDICTS = {
  "contradicts": ["attention", "The map has this street one-way the other way."],
  "missing-from-map": ["attention", "The map lacks this rule."],
  "plate-unread": ["attention", "The map lacks this rule, but the sign has a plate."],
  "uncertain": ["attention", "The verdict is withheld."],
  "driven-against": ["attention", "The track breaks this rule of the map."],
  "no-street-fits": ["attention", "It is for no street of the map."],
  "not-compared": ["attention", "It was not compared with a map."],
  "agrees": ["agrees", "The map has this rule."],
  "no-sign-seen": ["other", "No sign bore out this rule of the map. A camera misses many."],
  "no-restriction": ["other", "It forbids this traveller nothing."],
};
const ROWS_AT_ONCE = 40;

const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;
const findings = data.findings.filter(({ verdict }) => Object.hasOwn(VERDICTS, verdict)).map((finding) => {
  const signs = finding.signs.map((index) => data.signs[index]);
  const own = signs[0]?.feature.properties ?? finding;
  const all = { ...finding, signs, own, group: VERDICTS[finding.verdict][0], title: [own.category, own.street].filter(Boolean).join(", ") };
  all.spots = (signs.length ? signs : [finding]).filter(({ at }) => at)
    .map(({ at, feature }) => ({ finding: all, at, facing: feature?.properties.facing }));
  return all;
});
const rankOf = (finding) => Object.keys(VERDICTS).indexOf(finding.verdict);
findings.sort((a, b) => rankOf(a) - rankOf(b));

// Decisions outlive a reload. They are kept by the sign itself, since its number changes as drives are added.
const keyOf = ({ feature: { geometry, properties } }) =>
  `rulenav ${properties.category} ${geometry?.coordinates ?? data.drives} ${properties.first_time}`;
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    // A browser may deny it to a file, and then only saving keeps them.
    return null;
  }
}
for (const sign of data.signs) {
  sign.decision = withStorage((kept) => kept.getItem(keyOf(sign))) ?? sign.feature.properties.review ?? "";
}
const decisionOn = ({ signs }) => (signs.every((sign) => sign.decision === signs[0].decision) ? signs[0]?.decision ?? "" : "");

function savedSigns() {
  const features = data.signs.filter(({ decision }) => decision !== "rejected").map(({ feature, decision }) => {
    const { review, ...properties } = feature.properties;
    return JSON.stringify({ ...feature, properties: decision === "accepted" ? { ...properties, probability: 1, review: decision } : properties });
  });
  return `${JSON.stringify(data.head).slice(0, -1)},"features":[\n${features.join(",\n")}\n]}\n`;
}

const FILTERS = [["All", () => true], ["Not yet decided", (finding) => finding.signs.length && finding.group !== "other" && !decisionOn(finding)],
  ...Object.keys(VERDICTS).filter((verdict) => findings.some((finding) => finding.verdict === verdict))
    .map((verdict) => [verdict, (finding) => finding.verdict === verdict])];
const map = byId("map");
const state = { listed: findings, chosen: null, camera: {} };
const redraw = () => drawReviewMap(map, state.camera, state.listed, state.chosen, reveal);

function signDetails({ feature: { properties: own }, drives, pictures }) {
  const facts = [`sign ${own.id}`, `${Math.round(100 * own.probability)}% sure`,
    own.error == null ? "" : `within ${Math.max(1, Math.round(own.error))} m`,
    own.best_frame == null ? "" : `frame ${own.file ?? own.best_frame}`,
    data.drives.length > 1 ? `seen in ${drives.map((drive) => data.drives[drive]).join(", ")}` : ""];
  return [pictures.slice(0, 3).map((src) => html("img", { src, alt: `The ${own.category}, close up and in its scene` })),
    html("p", { class: "note" }, facts.filter(Boolean).join(" · "))];
}

function showDecision(finding) {
  finding.row.classList.toggle("rejected", decisionOn(finding) === "rejected");
  for (const button of finding.row.querySelectorAll("button")) button.setAttribute("aria-pressed", button.value === decisionOn(finding));
}

function showTally() {
  const number = (decision) => findings.filter((finding) => decisionOn(finding) === decision).length;
  byId("tally").textContent = `${count(findings.filter(({ group }) => group === "attention").length, "finding")} to look at, `
    + `of ${findings.length}. ${number("accepted")} accepted, ${number("rejected")} rejected. Undecided signs are saved as they are.`;
}

function decisionButton(finding, label, value) {
  const button = html("button", { value }, label);
  button.onclick = () => {
    const decision = decisionOn(finding) === value ? "" : value;
    for (const sign of finding.signs) {
      sign.decision = decision;
      withStorage((kept) => kept.setItem(keyOf(sign), decision));
    }
    showDecision(finding);
    showTally();
  };
  return button;
}

function rowOf(finding) {
  const { verdict, own, signs, edit = [], notes = [] } = finding;
  const forbids = own.move === "entry" ? "entry" : `going ${own.move}`;
  finding.row = html("li", { class: "finding" },
    html("h2", {}, finding.title, " ", html("span", { class: "label" }, verdict)),
    html("p", {}, [signs[0]?.meaning ?? (own.rule ? sentence(own.rule) : ""),
      own.move ? `It forbids ${forbids} at ${own.junction}.` : "", VERDICTS[verdict][1]].join(" ")),
    signs.map(signDetails),
    edit.map((line) => html("p", {}, finding.is_proposed ? "Proposed: " : "Not proposed: ", html("code", {}, line))),
    [own.uncertainty, ...notes].filter(Boolean).map((note) => html("p", { class: "check" }, "Check: ", note, ".")),
    signs.length ? html("div", { class: "controls" },
      decisionButton(finding, "Accept", "accepted"), decisionButton(finding, "Reject", "rejected")) : []);
  finding.row.classList.toggle("chosen", finding === state.chosen);
  finding.row.onclick = finding.row.onfocusin = () => {
    if (finding.spots.length) Object.assign(state.camera, { x: finding.spots[0].at[0], y: finding.spots[0].at[1], scale: Math.max(state.camera.scale, 3) });
    choose(finding);
  };
  showDecision(finding);
  return finding.row;
}

// The list holds a run of the listed findings, so that thousands cost no more than a few.
function listFrom(first) {
  byId("findings").replaceChildren();
  state.next = first;
  listMore();
}

function listMore() {
  byId("findings").append(...state.listed.slice(state.next, state.next += ROWS_AT_ONCE).map(rowOf));
  byId("more").hidden = state.next >= state.listed.length;
}

function choose(finding) {
  state.chosen?.row?.classList.remove("chosen");
  state.chosen = finding;
  finding.row.classList.add("chosen");
  redraw();
}

function reveal(finding) {
  if (!finding.row?.isConnected) byId("findings").prepend(rowOf(finding));
  choose(finding);
  finding.row.scrollIntoView({ block: "nearest" });
}

function fit() {
  const points = [...data.tracks.flat(), ...findings.flatMap(({ spots }) => spots.map(({ at }) => at))];
  map.parentNode.hidden = points.length === 0;
  Object.assign(state.camera, cameraOn(points.length ? points : [[0, 0]], map.getBoundingClientRect()));
  redraw();
}

byId("drives").textContent = data.drives.join(", ");
byId("warnings").append(...data.warnings.map((warning) => html("li", {}, warning)));
byId("legend").append(...mapLegend());
byId("save").append(saveButton("Save the signs", "reviewed.geojson", savedSigns));
byId("filter").append(...FILTERS.map(([label], value) => html("option", { value }, label)));
byId("filter").onchange = () => {
  state.listed = findings.filter(FILTERS[byId("filter").value][1]);
  listFrom(0);
  redraw();
};
byId("more").onclick = listMore;
byId("fit").onclick = fit;
for (const [id, factor] of [["nearer", 1.6], ["further", 1 / 1.6]]) {
  byId(id).onclick = () => {
    zoom(state.camera, factor);
    redraw();
  };
}
letWander(map, state.camera, redraw);
window.onresize = redraw;
listFrom(0);
showTally();
fit();
