// loadstar.showAnswer(element, answer) draws what AnswerJson wrote.
'use strict';
(() => {
  /** An element. Strings among its children become text, never markup. */
  const make = (loadstar.make = (tag, className, ...children) => {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children);
    return element;
  });
  loadstar.showAnswer = (element, answer) => {
    const head = make('tr', '', ...answer.columns.map((column) => make('th', '', column.label)));
    const rows = answer.cells.map((row) => make('tr', '', ...row.map((cell) => make('td', '', cell ?? '(none)'))));
    element.replaceChildren(make('div', 'scroll', make('table', '', make('thead', '', head), make('tbody', '', ...rows))));
  };
})();
