// Two ways to draw a scene: on a canvas, and as SVG for export.

const FONT = "11px ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const INK = "#2b2420";

function pathOf({ points, isCurve }) {
  return `M${points[0]} ${points[1]}${isCurve ? "C" : "L"}${points.slice(2).join(" ")}`;
}

function arrowOf({ points, width }) {
  const [x0, y0, x1, y1] = points.slice(-4);
  const angle = Math.atan2(y1 - y0, x1 - x0);
  const corner = (turn) => `${x1 - (5 + width) * Math.cos(angle + turn)} ${y1 - (5 + width) * Math.sin(angle + turn)}`;
  return `M${x1} ${y1}L${corner(0.45)}L${corner(-0.45)}Z`;
}

function canvasPainter(context, scale) {
  return {
    box(box, fill, stroke, width) {
      context.fillStyle = fill;
      context.fillRect(...box);
      if (width < 1 && scale < 0.3) return;
      context.strokeStyle = stroke;
      context.lineWidth = Math.max(width, width > 2 ? 2 / scale : 0);
      context.strokeRect(...box);
    },
    edge(edge, colour, withArrow) {
      context.strokeStyle = context.fillStyle = colour;
      context.lineWidth = Math.max(edge.width, 0.5 / scale);
      context.setLineDash(edge.isDotted ? [3, 4] : []);
      context.stroke((edge.path ??= new Path2D(pathOf(edge))));
      context.setLineDash([]);
      if (withArrow) context.fill((edge.arrow ??= new Path2D(arrowOf(edge))));
    },
    text(text, x, y, isBold) {
      context.font = (isBold ? "bold " : "") + FONT;
      context.fillStyle = INK;
      context.fillText(text, x, y);
    },
  };
}

function svgPainter(viewBox) {
  const create = (name, attributes) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    return element;
  };
  const svg = create("svg", { viewBox: viewBox.join(" "), style: `font: ${FONT}; background: #fff` });
  const add = (name, attributes) => svg.appendChild(create(name, attributes));
  return {
    box: ([x, y, width, height], fill, stroke, strokeWidth) => add("rect", { x, y, width, height, fill, stroke, "stroke-width": strokeWidth }),
    edge(edge, stroke) {
      add("path", { d: pathOf(edge), fill: "none", stroke, "stroke-width": edge.width, "stroke-dasharray": edge.isDotted ? "3 4" : "none" });
      add("path", { d: arrowOf(edge), fill: stroke });
    },
    text(text, x, y, isBold) {
      add("text", { x, y, fill: INK, "font-weight": isBold ? "bold" : "normal" }).textContent = text;
    },
    serialize: () => new XMLSerializer().serializeToString(svg),
  };
}
