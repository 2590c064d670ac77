// Draws the lines between the boxes of each diagram, and traces those of the box that is pointed at, or of the column that is followed.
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

  const lanes = [...diagram.querySelectorAll('.boxes')];
  const place = (element) => {
    const origin = diagram.getBoundingClientRect();
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const [above, below] = [top - origin.top, bottom - origin.top];
    return { left: left - origin.left, right: right - origin.left, top: above, middle: (above + below) / 2, bottom: below };
  };
  // A line that ran behind a box would seem to come from it, so it crosses a lane in the nearest gap.
  const gap = (lane, height) => {
    const box = [...lane.children].map(place).find(({ top, bottom }) => height > top - 5 && height < bottom + 5);
    return !box ? height : height < box.middle ? box.top - 5 : box.bottom + 5;
  };

  const course = (from, to) => {
    const [a, b] = [from, to].map(place);
    if (a.right <= b.left || b.right <= a.left) {
      const [first, last] = a.right <= b.left ? [a, b] : [b, a];
      let [x, y] = [first.right, first.middle];
      let path = `M${x} ${y}`;
      const bend = (left, height, right) => {
        path += `C${(x + left) / 2} ${y} ${(x + left) / 2} ${height} ${left} ${height}H${right}`;
        [x, y] = [right, height];
      };
      for (const lane of lanes) {
        const { left, right } = place(lane);
        if (left >= first.right && right <= last.left) bend(left, gap(lane, (y + last.middle) / 2), right);
      }
      bend(last.left, last.middle, last.left);
      return path;
    }
    // On a phone a star is a tree under its fact. Boxes of one lane are joined round the side.
    return b.left - a.left > 20 && b.middle > a.bottom
      ? `M${a.left + 14} ${a.bottom}V${b.middle - 8}q0 8 8 8H${b.left}`
      : `M${a.left} ${a.middle}C${a.left - 22} ${a.middle} ${b.left - 22} ${b.middle} ${b.left} ${b.middle}`;
  };
  const redraw = new ResizeObserver(() => lines.forEach(({ from, to, path }) => path.setAttribute('d', course(from, to))));
  [diagram, ...boxes.values()].forEach((element) => redraw.observe(element));

  const reach = (links, start, near, far) => {
    const reached = new Set([start]);
    reached.forEach((next) => links.filter((link) => link[near] === next).forEach((link) => reached.add(link[far])));
    return reached;
  };
  // The links that lead to a box or a column, and those that lead on from it.
  const around = (links, start) => {
    const [before, after] = [reach(links, start, 'to', 'from'), reach(links, start, 'from', 'to')];
    return links.filter(({ from, to }) => before.has(to) || after.has(from));
  };
  const show = (start, traced) => {
    diagram.classList.toggle('tracing', Boolean(start));
    boxes.forEach((box) => box.classList.toggle('traced', box === start || traced.some(({ from, to }) => box === from || box === to)));
    lines.forEach((line) => line.path.classList.toggle('traced', traced.some(({ from, to }) => line.from === from && line.to === to)));
  };

  const picker = diagram.classList.contains('flow') ? document.getElementById('follow') : null;
  const trace = (box) => picker?.value || show(box, around(lines, box));
  ['pointerover', 'focusin'].forEach((type) => diagram.addEventListener(type, ({ target }) => trace(target.closest('[data-box]'))));
  ['pointerleave', 'focusout'].forEach((type) => diagram.addEventListener(type, () => trace(null)));
  if (!picker) return;

  // The picker's options are the columns, each with those that it is made from. The address says which is followed.
  const columns = new Map([...picker.querySelectorAll('[data-column]')].map((option) => [option.value, option]));
  const links = [...columns.values()].flatMap((to) =>
    (to.dataset.from ?? '').split(' ').filter((id) => columns.has(id)).map((id) => ({ from: columns.get(id), to })));
  const boxOf = (column) => boxes.get(column?.dataset.table);
  boxes.forEach((box) => box.append(Object.assign(document.createElement('span'), { className: 'followed' })));
  const follow = () => {
    const column = columns.get(location.hash.replace('#flow/', ''));
    picker.value = column?.value ?? '';
    const traced = around(links, column);
    const passed = [...new Set(traced.flatMap(({ from, to }) => [from, to]))];
    boxes.forEach((box) => {
      box.classList.toggle('chosen', box === boxOf(column));
      box.querySelector('.followed').textContent = passed.filter((one) => boxOf(one) === box).map((one) => one.dataset.column).join(', ');
    });
    show(boxOf(column), traced.map(({ from, to }) => ({ from: boxOf(from), to: boxOf(to) })));
  };
  picker.addEventListener('change', () => (location.hash = picker.value ? `flow/${picker.value}` : 'flow'));
  addEventListener('hashchange', follow);
  follow();
});
