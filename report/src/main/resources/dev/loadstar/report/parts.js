// The elements of which the explorer is made.
'use strict';
loadstar.parts = (() => {
  /** Text among the children stays text: nothing here is ever parsed as HTML. */
  function make(tag, properties, ...children) {
    const element = loadstar.make(tag, '', ...children.flat().filter(Boolean));
    for (const [name, value] of Object.entries(properties)) {
      if (name.includes('-')) element.setAttribute(name, value);
      else element[name] = value;
    }
    return element;
  }

  const button = (className, text, onclick, more) => make('button', {type: 'button', className, onclick, ...more}, text);
  const hint = text => make('p', {className: 'x-hint'}, text);
  const labelled = (text, control) => make('label', {className: 'x-field'}, make('span', {}, text), control);
  const words = name => name.replaceAll('_', ' ').replace(/^./, first => first.toUpperCase());

  function select(label, options, value, change) {
    const all = options.some(([known]) => known === value) ? options : [...options, [value, value]];
    return make('select', {'aria-label': label, 'data-key': label, onchange: event => change(event.target.value)},
      all.map(([known, text]) => make('option', {value: known, selected: known === value}, text)));
  }

  return {make, button, hint, labelled, words, select};
})();
