// loadstar.showAnswer(element, answer) shows what AnswerJson wrote: as numbers, or as a chart with its table at hand.
'use strict';
(() => {
  /** An element. Strings among its children become text, never markup. */
  const make = (loadstar.make = (tag, className, ...children) => {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children);
    return element;
  });

  /** Text as a search compares it: without case, accents or outer spaces. */
  loadstar.plain = (words) => words.trim().toLowerCase().normalize('NFD').replace(/\p{M}/gu, '');

  /** A cell in words. A missing group is a group like any other; a missing measurement is not. */
  const text = (loadstar.cellText = (column, cell) =>
    cell === null ? (column.metric ? '–' : '(none)') : cell === '' ? '(empty)' : cell);

  const table = ({ columns, cells }) => {
    const alignment = (column) => (column.metric && column.number ? 'number' : '');
    const head = columns.map((column) =>
      Object.assign(make('th', alignment(column), column.label), { scope: 'col', title: column.description }));
    const rows = cells.map((row) =>
      make('tr', '', ...row.map((cell, i) =>
        make('td', `${alignment(columns[i])} ${cell ? '' : 'null'} ${cell?.length > 28 ? 'long' : cell?.includes(' ') ? 'words' : ''}`, text(columns[i], cell)))));
    const frame = make('div', 'scroll rows', make('table', '', make('thead', '', make('tr', '', ...head)), make('tbody', '', ...rows)));
    Object.assign(frame, { tabIndex: 0, role: 'region', ariaLabel: columns.map((column) => column.label).join(', ') });
    return frame;
  };

  const numbers = ({ columns, cells }) =>
    make('dl', 'figures', ...columns.map((column, i) =>
      make('div', '',
        make('dt', '', column.label),
        make('dd', 'figure', text(column, cells[0][i])),
        make('dd', 'about', column.description))));

  const count = ({ rows, truncated }) => {
    const shown = rows.length.toLocaleString('en');
    return truncated
      ? make('span', 'badge warn', `Only the first ${shown} rows`)
      : `${shown} ${rows.length === 1 ? 'row' : 'rows'}`;
  };

  /** Buttons that each show one of the views, which are made when they are first asked for. */
  const switcher = (body, views) => {
    const buttons = Object.entries(views).map(([name, view]) => {
      const button = Object.assign(make('button', '', name), { type: 'button' });
      let content;
      button.addEventListener('click', () => {
        content ??= body.appendChild(view());
        [...body.children].forEach((child) => (child.hidden = child !== content));
        buttons.forEach((other) => other.setAttribute('aria-pressed', other === button));
      });
      return button;
    });
    buttons[0].click();
    return make('div', 'switch', ...buttons);
  };

  const charts = new WeakMap();

  loadstar.showAnswer = (element, answer) => {
    charts.get(element)?.dispose();
    charts.delete(element);
    element.classList.add('answer');
    if (answer.rows.length === 0) {
      element.replaceChildren(make('div', 'empty', make('strong', '', 'No rows'), make('p', '', 'Nothing in the warehouse matches this query.')));
    } else if (answer.chart === 'number') {
      element.replaceChildren(numbers(answer));
    } else if (answer.chart === 'table') {
      element.replaceChildren(table(answer), make('footer', '', make('span', '', count(answer))));
    } else {
      const chart = loadstar.chart(answer);
      charts.set(element, chart);
      const body = make('div', 'views');
      const views = switcher(body, { Chart: () => chart.element, Table: () => table(answer) });
      const notes = make('span', '', count(answer), ...chart.notes.map((note) => ` · ${note}`));
      element.replaceChildren(body, make('footer', '', notes, views));
    }
    element.prepend(...(answer.warnings ?? []).map((warning) => make('p', 'caution', warning)));
  };
})();
