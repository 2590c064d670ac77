// The explorer's controls and its answer, which are all drawn from the address.
'use strict';
(() => {
  const {make, button, hint, labelled, words, select} = loadstar.parts;
  const {
    choices, address, savedOf, spelledOut, metricsOf, isAsked, filtersOf, testOf, columnOf, directed,
    put, go, reshape, refilter, add, drop, ask,
  } = loadstar.question;
  const {dialog, pick, editFilter} = loadstar.dialog;

  const CHARTS = {'': 'Auto', bar: 'Bar', line: 'Line', number: 'Number', table: 'Table'};
  const TESTS = {
    in: 'is', not_in: 'is not', contains: 'contains', at_least: '≥', at_most: '≤', above: '>', below: '<',
    is_null: 'has no value', is_not_null: 'has a value',
  };
  const RETRY_MILLISECONDS = 3000;
  const LONGEST_CLICK_MILLISECONDS = 1000;

  const part = name => document.getElementById('explorer-' + name);
  const link = document.querySelector('.side nav a[href="#explore"]');
  let loading = new AbortController();
  let released = Promise.resolve();

  async function load() {
    loading.abort();
    if (!/^#explore(\?|$)/.test(location.hash)) return;
    const {signal} = loading = new AbortController();
    const state = address();
    link.setAttribute('href', location.hash);
    part('result').setAttribute('aria-busy', 'true');
    try {
      Object.assign(choices, await ask('choices', state, signal));
      await released;
      signal.throwIfAborted();
      drawControls();
      if (isAsked(state)) drawAnswer(await ask('answer', state, signal));
      else drawStart();
    } catch (problem) {
      if (signal.aborted) return;
      drawProblem(problem);
      if (problem.passing) setTimeout(() => signal.aborted || load(), RETRY_MILLISECONDS);
    }
    part('result').setAttribute('aria-busy', 'false');
  }

  // The result.

  function drawNotice(...children) {
    part('notice').replaceChildren(...children.filter(Boolean));
    part('notice').hidden = false;
    part('answered').hidden = true;
  }

  function drawStart() {
    const starts = choices.metrics.slice(0, 8).map(({name}) => button('button', words(name), () => add('metric', name)));
    drawNotice(
      make('h3', {}, starts.length ? 'Start with a metric' : 'This model has no metrics yet'),
      hint(starts.length
        ? 'Then group and filter it. The address keeps all that you pick, so you can share it.'
        : 'Add one to loadstar.yaml, such as  metrics: {revenue: {fact: sale, value: sum(amount)}}  and reload.'),
      make('div', {className: 'x-chips'}, starts));
  }

  function drawProblem({title, message, passing}) {
    drawNotice(
      make('h3', {}, title ?? 'The answer could not be shown'),
      make('p', {className: passing ? '' : 'error'}, message),
      passing ? hint('This page tries again by itself.') : make('div', {className: 'x-chips'},
        button('button', 'Retry', load), button('button', 'Start over', () => go(new URLSearchParams()))));
  }

  function drawAnswer(answer) {
    part('notice').hidden = true;
    part('answered').hidden = false;
    const rows = answer.rows.length;
    part('chart').hidden = answer.chart === 'table' || !rows;
    if (!part('chart').hidden) loadstar.showAnswer(part('chart'), answer);
    loadstar.showAnswer(part('table'), {...answer, chart: 'table'});
    part('sql').textContent = answer.sql;
    // The answer may come from a later state of the star than the page did.
    document.querySelector('#standing ul').replaceChildren(...answer.cautions.map((caution) => loadstar.make('li', '', caution)));
    const wanted = address().get('chart') ?? answer.chart;
    part('status').textContent = rows && wanted !== answer.chart ? `A ${wanted} chart cannot show this answer.` : '';
  }

  // The controls.

  function count(label, name, state, placeholder) {
    return make('input', {
      type: 'number', min: 1, step: 1, placeholder, value: state.get(name) ?? '', 'aria-label': label, 'data-key': label,
      onchange: ({target}) => target.reportValidity()
        && reshape(next => put(next, name, target.value ? [String(target.valueAsNumber)] : [])),
    });
  }

  function chip(content, name, remove) {
    return make('span', {className: 'x-chip'}, content, button('x-remove', '×', remove, {'aria-label': 'Remove ' + name}));
  }

  function group(title, ...children) {
    return make('div', {className: 'x-group', role: 'group', 'aria-label': title}, make('h3', {}, title), ...children);
  }

  function listGroup(title, chips, adding, disabled, open) {
    return group(title, make('div', {className: 'x-chips'}, chips,
      button('x-add', '+ Add', () => open(adding), {disabled, 'aria-label': adding, 'data-key': adding})));
  }

  function drawControls() {
    const state = spelledOut();
    const saved = savedOf(state);
    const asked = [metricsOf(state).map(words).join(', '), state.getAll('by').join(', ')].filter(Boolean).join(' by ');
    const asSaved = saved && !address().has('metric');
    part('title').textContent = asSaved ? words(saved.name) : asked || 'New question';
    part('subtitle').textContent = asSaved ? saved.description ?? asked : '';

    const focused = part('layout').contains(document.activeElement) && document.activeElement;
    const key = focused && (focused.dataset.key ?? focused.closest('.x-group')?.querySelector('.x-add')?.dataset.key);
    const starts = [['', 'A new question'], ...choices.saved.map(({name}) => [name, words(name)])];
    part('controls').replaceChildren(
      group('Start from', select('Saved question', starts, state.get('query') ?? '',
        query => go(new URLSearchParams(query ? {query} : {})))),
      ...saved?.sql
        ? [group('Written in SQL', hint('This query cannot be regrouped or filtered here.'))]
        : [...listGroups(state, saved), ...state.has('by') ? rankGroups(state) : []]);
    part('kinds').replaceChildren(...isAsked(state) ? chartKinds(state) : []);
    focus(key);
  }

  function focus(key) {
    [...part('layout').querySelectorAll('[data-key]')].find(control => control.dataset.key === key)?.focus();
  }

  function listGroups(state, saved) {
    const chips = kind => state.getAll(kind).filter(Boolean).map(name => chip(make('span', {}, name), name, () => drop(kind, name)));
    const unpicked = (kind, items) => items.filter(({name}) => !state.getAll(kind).includes(name));
    const columns = choices.columns.map(({name, type}) => ({
      name, type, group: name.includes('.') ? name.slice(0, name.lastIndexOf('.')) : 'the fact itself',
    }));
    const {metrics} = choices;
    const fixed = ['where', 'having'].flatMap(kind => (saved?.[kind] ?? [])
      .filter(condition => !state.getAll('without').includes(condition))
      .map(condition => chip(
        make('span', {className: 'x-fixed', title: 'Part of the saved question'}, `${kind} ${condition}`),
        `${kind} ${condition}`, () => refilter(next => next.append('without', condition)))));
    return [
      listGroup('Metrics', chips('metric'), 'Add a metric', !metrics.length,
        title => pick(title, unpicked('metric', metrics), name => add('metric', name))),
      listGroup('Group by', chips('by'), 'Add a grouping', !columns.length,
        title => pick(title, unpicked('by', columns), name => add('by', name))),
      listGroup('Filters', [...fixed, ...filtersOf(state).map(name => filterChip(name, state.getAll(name)))],
        'Add a filter', !columns.length, title => pick(title, columns, column => editFilter(column))),
    ];
  }

  function filterChip(name, values) {
    const shown = values.slice(0, 3).join(', ') + (values.length > 3 ? ` and ${values.length - 3} more` : '');
    const text = `${columnOf(name)} ${TESTS[testOf(name)] ?? testOf(name)} ${shown}`.trim();
    return chip(button('x-edit', text, () => editFilter(columnOf(name), testOf(name)), {title: 'Change this filter'}),
      text, () => refilter(state => state.delete(name)));
  }

  function rankGroups(state) {
    const by = state.getAll('by');
    const metrics = metricsOf(state);
    const keys = (names, up, down) => names.flatMap(name => [[name + ' desc', `${name}, ${down}`], [name + ' asc', `${name}, ${up}`]]);
    const ranks = keys(metrics, 'lowest first', 'highest first');
    const spelled = (key, otherwise) => `${directed(key).name} ${directed(key).direction ?? otherwise}`;
    const order = state.getAll('order').map(key => spelled(key, 'asc'));
    const orders = [...order, ''].slice(0, Math.max(order.length, by.length)).map((key, index) => select(
      index ? `Order ${index + 1}` : 'Order',
      [['', index ? 'Then by the groupings' : 'By the groupings'], ...ranks, ...keys(by, 'ascending', 'descending')],
      key,
      value => reshape(next => put(next, 'order', Object.assign([...order], {[index]: value}).filter(Boolean)))));
    const per = [...new Set([...by, ...state.getAll('per')])].map(name => make('label', {className: 'x-check'},
      make('input', {
        type: 'checkbox', checked: state.getAll('per').includes(name), 'data-key': 'per ' + name,
        onchange: ({target}) => reshape(next => target.checked ? next.append('per', name) : next.delete('per', name)),
      }), 'in each ' + name));
    return [
      group('Order', orders, labelled('Limit', count('Limit', 'limit', state, 'All rows'))),
      group('Top of each group', labelled('Keep', count('Top', 'top', state, 'All rows')), state.has('top') && [
        select('Rank by', ranks, spelled(state.get('of') ?? metrics[0] ?? '', 'desc'), value => reshape(next => next.set('of', value))),
        ...per,
      ]),
    ];
  }

  function chartKinds(state) {
    // A query in SQL has no shape to spell out, and without its name nothing would be left of it.
    const auto = savedOf(state)?.sql ? refilter : reshape;
    return Object.entries(CHARTS).map(([kind, text]) =>
      button('', text, () => kind ? refilter(next => next.set('chart', kind)) : auto(next => next.delete('chart')),
        {'aria-pressed': (state.get('chart') ?? '') === kind, 'data-key': 'chart ' + kind}));
  }

  function copies(control, text) {
    const label = control.textContent;
    control.addEventListener('click', async () => {
      control.textContent = await navigator.clipboard.writeText(text()).then(() => 'Copied', () => 'Not allowed');
      setTimeout(() => { control.textContent = label; }, 1500);
    });
  }

  copies(part('share'), () => location.href);
  copies(part('copy'), () => part('sql').textContent);
  // A click that leaves a field changes the question. Drawing the controls before it ends would take its target away.
  part('layout').addEventListener('pointerdown', () => {
    released = new Promise(resolve => {
      addEventListener('pointerup', () => setTimeout(resolve), {once: true});
      setTimeout(resolve, LONGEST_CLICK_MILLISECONDS);
    });
  });
  addEventListener('loadstar:question', load);
  addEventListener('hashchange', () => {
    dialog.close();
    load();
  });
  load();
})();
