// One episode, as a story and step by step.

const ENDINGS = {
  stopped: "The policy stopped", halted: "The shield halted it",
  "out-of-moves": "Its moves ran out", "out-of-actions": "Its actions ran out",
  "not-run": "It has no run, and counts as failed",
};

const ACTIONS = ["forward", "left", "right", "turn around", "stop"];

const inDetour = (episode, move) => episode.interventions.some(({ at, until }) => at <= move && move < until);
const degreesApart = (a, b) => Math.abs(((a - b + 900) % 360) - 180);

function episodeOf(run, index) {
  const { id, route, instruction } = data.routes[run.routes][index];
  const episode = run.episodes[index];
  return { run, id, route, instruction, episode, path: episode.path ?? route, streets: data.streets[run.streets] };
}

// By place of the path.
function proposalsOf({ episode, path }) {
  const proposals = path.map(() => []);
  let at = 0;
  for (const [number, packed] of (episode.proposed ?? []).entries()) {
    const code = Math.floor(packed / 360);
    at += Math.floor(code / ACTIONS.length);
    proposals[at].push({ action: ACTIONS[code % ACTIONS.length], heading: packed % 360, number });
  }
  return proposals;
}

// A step is an action of the policy or a move of the shield. The last is the end.
function stepsOf(shown) {
  const { episode, path, streets } = shown;
  const steps = [];
  proposalsOf(shown).forEach((proposals, at) => {
    const to = Math.min(Math.max(at, 1), path.length - 1);
    const arrival = headingBetween(streets.points[path[Math.max(to - 1, 0)]], streets.points[path[to]]);
    const broke = episode.violated_at.includes(at) ? ", which breaks a rule" : "";
    const refusal = episode.interventions.findLast((each) => each.at === at && each.vetoed === undefined);
    proposals.forEach(({ action, heading, number }, index) => {
      const decisive = index === proposals.length - 1;
      const veto = episode.interventions.find((each) => each.vetoed === number);
      if (veto) {
        steps.push({ at, heading, number, proposed: action, taken: `the shield refuses: ${veto.reason}`, saw: veto.saw });
        return;
      }
      if (!decisive || !refusal) {
        steps.push({ at, heading, number, proposed: action, taken: action + (decisive ? broke : "") });
        return;
      }
      const outcome = refusal.until > at ? `begins a detour${broke}` : refusal.resumed ? "hands back" : "halts";
      steps.push({ at, heading, number, proposed: action, taken: `the shield ${outcome}: ${refusal.reason}`, saw: refusal.saw });
    });
    if (proposals.length === 0 && at + 1 < path.length) {
      const paused = inDetour(episode, at);
      steps.push({ at, heading: arrival, proposed: paused ? "nothing, as it is paused" : "not recorded",
        taken: `a move${paused ? " of the detour" : ""}${broke}` });
    }
    if (at + 1 === path.length) steps.push({ at, heading: proposals.at(-1)?.heading ?? arrival, last: true });
  });
  return steps;
}

function storyOf({ run, episode, instruction, path }) {
  const verdict = episode.legal_tc ? "Reached the goal legally."
    : episode.tc ? "Reached the goal, but broke a rule." : `Ended ${count(episode.spd, "link")} from the goal.`;
  const intervention = ({ at, until, reason, resumed, vetoed, chance, distance, halt_reason: haltReason }) => html("li", {},
    `After ${count(at, "move")}: ${reason}${chance ? ` (${Math.round(100 * chance)}%, by a sign ${Math.round(distance)} m off)` : ""}. `,
    until > at ? `Detour of ${count(until - at, "move")}. ` : "",
    resumed ? `The policy ${vetoed === undefined ? "resumed" : "was told so"}.` : `Halted: ${haltReason}.`);
  return html("div", { class: "story" },
    html("p", {}, badges(run.labels)),
    instruction ? html("blockquote", {}, instruction) : "",
    html("p", {}, html("b", { class: episode.legal_tc ? "good" : "bad" }, verdict),
      ` ${ENDINGS[episode.ended]} after ${count(path.length - 1, "move")}, with `,
      `${count(episode.violated_at.length, "violation")} in ${count(episode.exposures, "exposure")}.`,
      Object.hasOwn(CAUSES, episode.cause) ? html("span", { class: "cause" }, ` Cause: ${CAUSES[episode.cause]}.`) : ""),
    html("ol", {}, episode.interventions.map(intervention)));
}

// The picture in which the shield saw the sign that made it step in. That sign's box is red.
function sighting(saw) {
  const view = saw && data.views[saw.view];
  if (!view) return null;
  const [width, height] = view.size;
  const boxed = ({ box, category, confidence }) => {
    const [x0, y0, x1, y1] = box;
    const stroke = `${box}` === `${saw.box}` ? "#ff3344" : "#ffd21f";
    const onTheRight = x0 > width / 2;
    return [svg("rect", { x: x0 - 5, y: y0 - 5, width: x1 - x0 + 10, height: y1 - y0 + 10, fill: "none", stroke, "stroke-width": 4 }),
      svg("text", { x: onTheRight ? x1 : x0, y: y0 - 14, "text-anchor": onTheRight ? "end" : "start" },
        `${category} ${Math.round(100 * confidence)}%`)];
  };
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, class: "sighting", role: "img", "aria-label": "What the shield saw" },
    svg("image", { href: view.picture, width, height }), view.signs.map(boxed));
}

function sightingsOf({ episode }) {
  return episode.interventions.flatMap(({ saw, reason }, index) => {
    const picture = sighting(saw);
    return picture ? html("figure", { class: "view" }, picture,
      html("figcaption", {}, html("b", {}, `${index + 1}. `), `What the shield saw: ${reason}.`)) : [];
  });
}

function pictureAt(shown, step) {
  const seen = sighting(step.saw);
  if (seen) return [seen, "What the shield saw"];
  const frames = data.frames[shown.run.signs] ?? {};
  const name = shown.streets.names[shown.path[step.at]];
  const frame = Object.hasOwn(frames, name) && frames[name].find(([heading]) => degreesApart(heading, step.heading) < 10);
  if (frame) return [html("img", { src: frame[1], alt: "The view ahead" }), "The view ahead"];
  return [sketchOf(shown, step), "A sketch from the map, with the true signs"];
}

// What a language model was asked for this action, and said. A prompt is stored without the lines that it repeats.
function exchangesAt({ episode }, { number }) {
  let lines = [];
  return (episode.exchanges ?? []).filter(([step]) => step <= number).flatMap(([step, repeated, rest, pictures, answer, tokensIn, tokensOut]) => {
    lines = [...lines.slice(0, repeated), ...rest.split("\n")];
    return step < number ? [] : html("div", { class: "exchange" },
      html("details", {}, html("summary", { class: "note" },
        `Prompt: ${count(tokensIn, "token")}${pictures ? `, with ${count(pictures, "picture")}` : ""}`), html("pre", {}, lines.join("\n"))),
      html("p", { class: "note" }, `Answer: ${count(tokensOut, "token")}`), html("pre", {}, answer));
  });
}

function stepOf(shown, step) {
  const [picture, caption] = pictureAt(shown, step);
  const row = (name, text) => html("p", {}, html("span", { class: "note" }, `${name}: `), html("b", {}, text));
  return html("figure", { class: "step" }, picture, html("figcaption", {},
    html("p", { class: "note" }, `${caption}, after ${count(step.at, "move")}`),
    step.last ? row("End", ENDINGS[shown.episode.ended]) : [row("Proposed", step.proposed), row("Taken", step.taken)],
    shown.episode.risks ? row("Chance of being forbidden", risksAt(shown, step)) : "",
    exchangesAt(shown, step)));
}
