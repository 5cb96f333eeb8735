// A stacked area chart in SVG. A point is {time, values}, with one value for each series.

const MARGIN = { top: 8, right: 4, bottom: 22, left: 42 };
const SHORTEST_SPAN = 60_000;
const TICK_STEPS = [15, 30, 60, 120, 300, 600].map(seconds => seconds * 1000);
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export const clockTime = time => new Date(time).toLocaleTimeString('en-GB');

function shape(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

const sum = values => values.reduce((total, value) => total + value, 0);

/** The least of 1, 2 and 5 times a power of ten that is at least `rough`. */
function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return [1, 2, 5, 10].map(factor => factor * power).find(step => step >= rough);
}

/** Draws the points, and returns the one nearest to the pointer, if there is a pointer. */
export function drawChart(svg, series, points, pointerX) {
  const { width, height } = svg.getBoundingClientRect();
  const right = width - MARGIN.right;
  const bottom = height - MARGIN.bottom;
  const end = points.at(-1)?.time ?? Date.now();
  const span = Math.max(SHORTEST_SPAN, end - (points[0]?.time ?? end));
  const peak = Math.max(4, ...points.map(point => sum(point.values)));
  const step = roundStep(peak / 4);
  const ceiling = Math.ceil(peak / step) * step;
  const x = time => right - (end - time) / span * (right - MARGIN.left);
  const y = value => bottom - value / ceiling * (bottom - MARGIN.top);
  const shapes = [];

  for (let value = 0; value <= ceiling; value += step) {
    shapes.push(
      shape('line', { x1: MARGIN.left, x2: right, y1: y(value), y2: y(value) }),
      shape('text', { x: MARGIN.left - 7, y: y(value) + 4, 'text-anchor': 'end' }, compact.format(value)));
  }
  const tickStep = TICK_STEPS.find(candidate => x(end) - x(end - candidate) >= 90) ?? span;
  for (let time = Math.ceil((end - span) / tickStep) * tickStep; x(time) < right - 24; time += tickStep) {
    shapes.push(shape('text', { x: x(time), y: height - 4, 'text-anchor': 'middle' }, clockTime(time)));
  }

  const edge = layers => points.map(point => `${x(point.time)},${y(sum(point.values.slice(0, layers)))}`);
  series.forEach((name, layer) =>
    shapes.push(shape('polygon', { class: name, points: [...edge(layer + 1), ...edge(layer).reverse()].join(' ') })));

  const distance = point => Math.abs(x(point.time) - pointerX);
  const pointed = pointerX === undefined ? undefined : points.toSorted((a, b) => distance(a) - distance(b))[0];
  if (pointed) {
    shapes.push(shape('line', { class: 'cursor', x1: x(pointed.time), x2: x(pointed.time), y1: MARGIN.top, y2: bottom }));
  }
  svg.replaceChildren(...shapes);
  return pointed;
}
