// The explorer's dialog, in which a name or a filter is picked.
'use strict';
loadstar.dialog = (() => {
  const {make, button, hint, labelled, words, select} = loadstar.parts;
  const {choices, address, filtersOf, columnOf, put, refilter, ask} = loadstar.question;

  const INPUTS = {integer: 'number', decimal: 'number', double: 'number', date: 'date', time: 'time', timestamp: 'datetime-local'};
  const BOUNDS = {at_least: 'From', above: 'Above', at_most: 'To', below: 'Below'};
  const TYPING_MILLISECONDS = 150;

  const dialog = document.getElementById('explorer-dialog');

  function open(title, submit, ...children) {
    dialog.setAttribute('aria-label', title);
    dialog.replaceChildren(make('form', {onsubmit: event => { event.preventDefault(); submit(); }},
      make('header', {}, make('h3', {}, title), button('x-remove', '×', () => dialog.close(), {'aria-label': 'Close'})),
      ...children));
    if (!dialog.open) dialog.showModal();
    (dialog.querySelector('input') ?? dialog.querySelector('select')).focus();
  }

  const searchBox = oninput => make('input', {type: 'search', placeholder: 'Search', 'aria-label': 'Search', autocomplete: 'off', oninput});
  const matches = (text, search) => loadstar.plain(text).includes(loadstar.plain(search));

  function pick(title, items, picked) {
    const list = make('div', {className: 'x-list'});
    const draw = search => {
      const found = Map.groupBy(items.filter(({name}) => matches(name, search) || matches(words(name), search)), item => item.group);
      list.replaceChildren(...[...found].flatMap(([heading, members]) => [
        make('h4', {}, heading),
        ...members.map(({name, type, description}) => button('x-item', [
          make('span', {}, name), type && make('small', {}, type), description && make('small', {className: 'x-about'}, description),
        ], () => {
          dialog.close();
          picked(name);
        })),
      ]), found.size ? '' : hint('Nothing matches.'));
    };
    draw('');
    open(title, () => list.querySelector('button')?.click(), searchBox(event => draw(event.target.value)), list);
  }

  /** A field for one value. It is plain text if the browser's own kind would drop the value. */
  function field(name, label, type, value) {
    const input = make('input', {name, type: INPUTS[type] ?? 'text', step: 'any', value});
    if (value && !input.value) Object.assign(input, {type: 'text', value});
    return labelled(label, input);
  }

  /** Why a filter's values cannot be applied, if they cannot. */
  function objection(values, type, isNew) {
    if (isNew && Object.values(values).every(given => !given.length)) return 'Pick or type a value first.';
    const ends = names => names.flatMap(name => values[name] ?? []).map(end => INPUTS[type] === 'number' ? Number(end) : end);
    const backwards = ends(['at_least', 'above']).some(from => ends(['at_most', 'below']).some(to => from > to));
    return backwards && INPUTS[type] ? 'This range ends before it starts.' : '';
  }

  /** Without a `test` it is a new filter, which starts from what the address has for each test. */
  function editFilter(column, test) {
    const type = choices.columns.find(({name}) => name === column)?.type ?? 'text';
    const current = name => address().getAll(`${name}.${column}`);
    const typed = fields => ({
      body: fields.map(([name, label]) => field(name, label, type, current(name)[0] ?? '')),
      read: () => Object.fromEntries([...body.querySelectorAll('input')].map(input => [input.name, [valueOf(input)].filter(Boolean)])),
    });
    const listed = name => {
      const ticked = new Set([...current(name), ...['in', 'not_in'].includes(test) ? current(test) : []]);
      return {body: valueList(column, type, ticked), read: () => ({[name]: [...ticked]})};
    };
    const bare = name => ({body: [], read: () => ({[name]: ['']})});
    const bounds = Object.entries(BOUNDS).filter(([name]) => name.startsWith('at_') || current(name).length);
    const kinds = {
      ...(INPUTS[type] || test in BOUNDS) && {range: ['is between', () => typed(bounds)]},
      in: ['is any of', listed],
      not_in: ['is none of', listed],
      ...(type === 'text' || test === 'contains') && {contains: ['contains', () => typed([['contains', 'Text']])]},
      is_null: ['has no value (NULL)', bare],
      is_not_null: ['has a value', bare],
    };
    const body = make('div', {className: 'x-body'});
    const complaint = make('p', {className: 'error', role: 'alert', hidden: true});
    let form;
    const show = kind => {
      form = kinds[kind][1](kind);
      body.replaceChildren(...form.body, complaint);
      complaint.hidden = true;
    };
    const first = test in kinds ? test : Object.keys(kinds)[0];
    show(first);
    const apply = () => {
      const values = form.read();
      complaint.textContent = objection(values, type, !test);
      complaint.hidden = !complaint.textContent;
      if (!complaint.hidden) return;
      dialog.close();
      refilter(state => {
        if (test) (first === 'range' ? Object.keys(BOUNDS) : [test]).forEach(name => state.delete(`${name}.${column}`));
        Object.entries(values).forEach(([name, given]) => put(state, `${name}.${column}`, given));
      });
    };
    open('Filter ' + column, apply,
      select('Test', Object.entries(kinds).map(([kind, [text]]) => [kind, text]), first, show), body,
      make('footer', {}, button('button', 'Cancel', () => dialog.close()), make('button', {className: 'button primary'}, 'Apply')));
  }

  /** A browser leaves the seconds off a time when they are zero. */
  const valueOf = ({type, value}) => type.includes('time') ? value.replace(/(^|T)\d\d:\d\d$/, '$&:00') : value;

  /** A whole list is searched here, and a longer one of text by the warehouse. Any other value past its end can be typed. */
  function valueList(column, type, ticked) {
    const list = make('div', {className: 'x-list'}, hint('Reading the values…'));
    const item = value => make('label', {className: 'x-item x-check'},
      make('input', {type: 'checkbox', checked: ticked.has(value), onchange: ({target}) => target.checked ? ticked.add(value) : ticked.delete(value)}),
      make('span', {}, value || '(empty text)'));
    function read(text, signal) {
      const state = address();
      filtersOf(state).filter(name => columnOf(name) === column).forEach(name => state.delete(name));
      state.set('column', column);
      if (text) state.set('search', text);
      return ask('values', state, signal);
    }
    const start = read('', new AbortController().signal);
    async function find(text, delay, signal) {
      const {values, more} = await start;
      const near = values.filter(value => matches(value, text));
      if (!more || !text) return {values: near, more};
      if (type !== 'text') return {values: [...near, text], more};
      await new Promise(resolve => setTimeout(resolve, delay));
      return read(text, signal);
    }
    let searching = new AbortController();
    async function search(text, delay) {
      searching.abort();
      const {signal} = searching = new AbortController();
      try {
        const {values, more} = await find(text, delay, signal);
        signal.throwIfAborted();
        const shown = [...new Set([...text ? [] : ticked, ...values])];
        list.replaceChildren(...shown.map(item),
          more ? hint('There are more. Type to find one.') : shown.length ? '' : hint('No value matches.'));
        return shown;
      } catch (problem) {
        if (!signal.aborted) list.replaceChildren(make('p', {className: 'error', role: 'alert'}, problem.message));
        return [];
      }
    }
    const box = searchBox(() => search(box.value.trim(), TYPING_MILLISECONDS));
    // Enter takes the value that was typed, or the only one that matches. Otherwise the list stays, to be picked from.
    box.onkeydown = async event => {
      const text = box.value.trim();
      if (event.key !== 'Enter' || !text) return;
      event.preventDefault();
      const found = await search(text, 0);
      const meant = found.includes(text) ? [text] : found;
      if (meant.length === 1) ticked.add(meant[0]);
      if (meant.length === 1 || meant.some(value => ticked.has(value))) box.form?.requestSubmit();
    };
    search('', 0);
    return [box, list];
  }

  dialog.addEventListener('click', event => event.target === dialog && dialog.close());
  dialog.addEventListener('keydown', event => {
    const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
    const stops = [...dialog.querySelectorAll('[type=search], .x-list button, .x-list input')];
    if (step && stops.includes(event.target)) {
      event.preventDefault();
      stops[stops.indexOf(event.target) + step]?.focus();
    }
  });

  return {dialog, pick, editFilter};
})();
