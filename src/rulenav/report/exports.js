// The listed episodes, as CSV and GeoJSON.

// A spreadsheet would take some texts for formulas. The mark at the start tells it of UTF-8.
function csvOf(rows) {
  const cell = (value) => (typeof value === "number" ? value
    : `"${String(value ?? "").replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`);
  return `\uFEFF${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}

const provenanceOf = (run) => ({
  agent: run.options.agent, level: run.options.level, shield: run.options.shield, protocol: run.options.protocol,
  sight: run.system.sight ?? "", reader: run.system.reader ?? "",
  privileges: run.labels.join("; "), credit: run.options.credit ?? "", data_set: run.data_set,
  pictures: run.task.pictures ?? "", siting: run.task.siting ?? "", conditions: run.task.conditions ?? "", measured_on: run.measured_on,
});
const recordsCsv = (records) => csvOf([Object.keys(records[0] ?? {}), ...records.map(Object.values)]);

const recordOf = ({ run, id, instruction, episode, path }) => ({
  id, instruction, ...Object.fromEntries(Object.keys(METRICS).map((metric) => [metric, episode[metric]])),
  moves: path.length - 1, violations: episode.violated_at.length, exposures: episode.exposures,
  interventions: episode.interventions.length, ended: episode.ended, ...provenanceOf(run),
});

function geoJsonOf(run, episodes) {
  const { origin: [lat, lng], points } = data.streets[run.streets];
  const metresADegree = (6_371_008.8 * Math.PI) / 180;
  const place = ([x, y]) => [((lng + x / (metresADegree * Math.cos((lat * Math.PI) / 180)) + 540) % 360) - 180, lat + y / metresADegree]
    .map((degrees) => Number(degrees.toFixed(7)));
  const feature = (spots, properties) => ({ type: "Feature", properties,
    geometry: spots.length > 1 ? { type: "LineString", coordinates: spots.map(place) } : { type: "Point", coordinates: place(spots[0]) } });
  const along = (nodes) => nodes.map((node) => points[node]);
  const features = episodes.flatMap((shown) => {
    const { id, route, path, episode } = shown;
    return [feature(along(route), { kind: "route", id }), feature(along(path), { kind: "path", ...recordOf(shown) }),
      ...episode.violated_at.map((at) => feature(along([path[at]]), { kind: "violation", id })),
      ...episode.interventions.map(({ at, until, reason }) => feature(along(path.slice(at, until + 1)), { kind: "intervention", id, reason }))];
  });
  const signs = data.signs[run.signs].filter((sign) => !sign.unsigned)
    .map(({ at, category, meaning }) => feature([at], { kind: "sign", category, meaning }));
  return JSON.stringify({ type: "FeatureCollection", ...provenanceOf(run), features: features.concat(signs) });
}
