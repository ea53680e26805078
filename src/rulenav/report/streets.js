// What every map has: a camera that can be dragged and zoomed, and a scale.

const RED = "#cf2233";

const placed = ([x, y], ...children) => svg("g", { transform: `translate(${x} ${y})` }, children);
const headingBetween = ([x0, y0], [x1, y1]) => (Math.atan2(x1 - x0, y1 - y0) * 180) / Math.PI;
const turned = (heading, mark) => svg("g", { transform: `rotate(${heading})` }, mark);

// A camera is a centre in metres, and pixels a metre.
function cameraOn(points, { width, height }) {
  const range = (axis) => [Math.min, Math.max].map((pick) => points.reduce((most, point) => pick(most, point[axis]), points[0][axis]));
  const [[west, east], [south, north]] = [range(0), range(1)];
  const scale = Math.min(width / (east - west + 90), height / (north - south + 70), 4);
  return { x: (west + east) / 2, y: (south + north) / 2, scale };
}

function viewThrough(camera, points, { width, height }) {
  const project = ([x, y]) => [
    width / 2 + camera.scale * (x - camera.x), height / 2 - camera.scale * (y - camera.y)];
  const margin = Math.max(200, 160 * camera.scale);
  const shows = ([x, y]) => x > -margin && x < width + margin && y > -margin && y < height + margin;
  return { project, shows, at: (node) => project(points[node]) };
}

// About a point that lies `right` and `down` pixels from the map's centre.
function zoom(camera, factor, right = 0, down = 0) {
  const scale = Math.min(Math.max(camera.scale * factor, 0.002), 30);
  const shift = 1 / camera.scale - 1 / scale;
  Object.assign(camera, { x: camera.x + right * shift, y: camera.y - down * shift, scale });
}

function letWander(map, camera, redraw) {
  let held = null;
  map.onpointerdown = (event) => {
    held = event;
    map.setPointerCapture(event.pointerId);
  };
  map.onpointermove = (event) => {
    if (!held || !map.hasPointerCapture(event.pointerId)) return;
    camera.x -= (event.clientX - held.clientX) / camera.scale;
    camera.y += (event.clientY - held.clientY) / camera.scale;
    held = event;
    redraw();
  };
  map.onwheel = (event) => {
    event.preventDefault();
    const { left, top, width, height } = map.getBoundingClientRect();
    const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : 30);
    zoom(camera, Math.exp(-pixels / 400), event.clientX - left - width / 2, event.clientY - top - height / 2);
    redraw();
  };
}

function scaleBar(camera, { height }, up = "north") {
  const metres = [50000, 10000, 5000, 2000, 500, 200, 100, 50, 20].find((each) => each * camera.scale < 170) ?? 5;
  return placed([14, height - 14], svg("path", { d: `M0 0H${metres * camera.scale}`, stroke: "#5d6878", "stroke-width": 2 }),
    svg("text", { y: -6 }, `${metres} m, ${up} is up`));
}

const creditOn = ({ width }, credit) => (credit ? svg("text", { x: width - 8, y: 14, "text-anchor": "end" }, credit) : []);
