// Draws the lines between the boxes of each diagram, and traces those of the box that is pointed at.
'use strict';
document.querySelectorAll('.diagram').forEach((diagram) => {
  const canvas = diagram.querySelector('svg');
  const boxes = new Map([...diagram.querySelectorAll('[data-box]')].map((box) => [box.dataset.box, box]));
  const lines = [...boxes.values()].flatMap((to) =>
    (to.dataset.from ?? '').split(' ').filter((name) => boxes.has(name)).map((name) => ({
      from: boxes.get(name),
      to,
      path: canvas.appendChild(document.createElementNS(canvas.namespaceURI, 'path')),
    })));

  const course = (from, to) => {
    const origin = diagram.getBoundingClientRect();
    const [a, b] = [from, to].map((box) => {
      const { left, right, top, bottom } = box.getBoundingClientRect();
      return { left: left - origin.left, right: right - origin.left, middle: (top + bottom) / 2 - origin.top, bottom: bottom - origin.top };
    });
    if (a.right <= b.left || b.right <= a.left) {
      const [start, end] = a.right <= b.left ? [a.right, b.left] : [a.left, b.right];
      const half = (start + end) / 2;
      return `M${start} ${a.middle}C${half} ${a.middle} ${half} ${b.middle} ${end} ${b.middle}`;
    }
    // On a phone a star is a tree under its fact. Boxes of one lane are joined round the side.
    return b.left - a.left > 20 && b.middle > a.bottom
      ? `M${a.left + 14} ${a.bottom}V${b.middle - 8}q0 8 8 8H${b.left}`
      : `M${a.left} ${a.middle}C${a.left - 22} ${a.middle} ${b.left - 22} ${b.middle} ${b.left} ${b.middle}`;
  };
  new ResizeObserver(() => lines.forEach(({ from, to, path }) => path.setAttribute('d', course(from, to)))).observe(diagram);

  const reach = (box, near, far) => {
    const reached = new Set([box]);
    reached.forEach((next) => lines.filter((line) => line[near] === next).forEach((line) => reached.add(line[far])));
    return reached;
  };
  const trace = (box) => {
    const [before, after] = [reach(box, 'to', 'from'), reach(box, 'from', 'to')];
    diagram.classList.toggle('tracing', box !== null);
    boxes.forEach((other) => other.classList.toggle('traced', before.has(other) || after.has(other)));
    lines.forEach(({ from, to, path }) => path.classList.toggle('traced', before.has(to) || after.has(from)));
  };
  ['pointerover', 'focusin'].forEach((type) => diagram.addEventListener(type, ({ target }) => trace(target.closest('[data-box]'))));
  ['pointerleave', 'focusout'].forEach((type) => diagram.addEventListener(type, () => trace(null)));
});
