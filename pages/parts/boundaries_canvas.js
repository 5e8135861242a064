// A square to paint points on. It reports all its points, as [x, y, class], after each stroke.
const SIZE = 720;
const RADIUS = 10;
const SPACING = 20;
const POLYGONS = {
  square: [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
  diamond: [[0, -1.3], [1.3, 0], [0, 1.3], [-1.3, 0]],
  cross: [
    [-0.4, -1.2], [0.4, -1.2], [0.4, -0.4], [1.2, -0.4], [1.2, 0.4], [0.4, 0.4],
    [0.4, 1.2], [-0.4, 1.2], [-0.4, 0.4], [-1.2, 0.4], [-1.2, -0.4], [-0.4, -0.4],
  ],
};

export default function ({ parentElement, data, setStateValue }) {
  const canvas = parentElement.querySelector("canvas");
  const tools = parentElement.querySelector(".tools");
  // The canvas owns its points while it is on the page: the server's copy lags behind the brush.
  if (canvas.started) return;
  canvas.started = true;
  canvas.width = canvas.height = SIZE;
  const pen = canvas.getContext("2d");
  const history = [];
  let points = data.points;
  let brush = 0;
  let last = null;

  const draw = () => {
    pen.clearRect(0, 0, SIZE, SIZE);
    for (const [x, y, code] of points) {
      const [across, down] = [(x / data.reach) * SIZE, (1 - y / data.reach) * SIZE];
      const corners = POLYGONS[data.classes[code].shape];
      pen.fillStyle = data.classes[code].colour;
      pen.beginPath();
      if (corners) corners.forEach(([u, v]) => pen.lineTo(across + RADIUS * u, down + RADIUS * v));
      else pen.arc(across, down, RADIUS, 0, 2 * Math.PI);
      pen.fill();
    }
  };

  // Figures colour the classes in order, so a brush waits until those before it have been used.
  const offerBrushes = () => {
    const used = [...new Set(points.map(([, , code]) => code))].sort();
    if (used.length > 1) points = points.map(([x, y, code]) => [x, y, used.indexOf(code)]);
    data.classes.forEach((_, code) => (tools.children[code].disabled = code > Math.max(used.length, 1)));
    if (tools.children[brush]?.disabled) tools.children[0].click();
  };

  const report = () => {
    offerBrushes();
    draw();
    setStateValue("points", points);
  };

  const dab = (event, scatter) => {
    const box = canvas.getBoundingClientRect();
    const here = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    if (last && Math.hypot(here[0] - last[0], here[1] - last[1]) * SIZE < SPACING) return;
    last = here;
    const spread = () => scatter * (Math.random() + Math.random() - 1);
    const [x, y] = here.map((share) => Number(((share + spread()) * data.reach).toFixed(3)));
    if (brush === null) {
      points = points.filter(([u, v]) => Math.hypot(u - x, v - y) > data.reach / 16);
    } else if (points.length < data.most && Math.min(x, y) >= 0 && Math.max(x, y) <= data.reach) {
      points = [...points, [x, y, brush]];
    }
    draw();
  };

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    history.push(points);
    dab(event, 0);
  };
  canvas.onpointermove = (event) => last && dab(event, brush === null ? 0 : 0.06);
  canvas.onpointerup = canvas.onpointercancel = () => {
    last = null;
    report();
  };

  const addButton = (label, onclick) =>
    tools.appendChild(Object.assign(document.createElement("button"), { textContent: label, onclick }));
  const addBrush = (label, code, colour) => {
    const button = addButton(label, () => {
      brush = code;
      tools.querySelectorAll("[aria-pressed]").forEach((other) => (other.ariaPressed = other === button));
    });
    button.ariaPressed = code === brush;
    button.style.color = colour;
  };
  data.classes.forEach(({ name, mark, colour }, code) => addBrush(`${mark} ${name}`, code, colour));
  addBrush("Erase", null, "inherit");
  addButton("Undo", () => {
    points = history.pop() ?? points;
    report();
  });
  addButton("Clear", () => {
    history.push(points);
    points = [];
    report();
  });
  offerBrushes();
  draw();
}
