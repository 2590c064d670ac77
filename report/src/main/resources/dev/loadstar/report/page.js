// The frame of the pages. An address is #PAGE, #PAGE/PLACE or #PAGE?PARAMETERS.
'use strict';
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const pages = all('[data-page]');
  const title = document.title;
  const scrolled = new Map();
  const lost = Object.assign(loadstar.make('p', 'caution'), { id: 'lost', role: 'alert' });
  document.querySelector('main').prepend(lost);
  history.scrollRestoration = 'manual';
  let current;

  const fill = (page) =>
    all('[data-answer]:not(.answer)', page).forEach((element) => {
      const answer = JSON.parse(element.textContent);
      loadstar.showAnswer(element, answer);
      // Its card asks for room by what it holds.
      const wide = answer.chart === 'table' ? answer.columns.length > 5 : all('.plot', element).length > 2;
      const card = element.closest('.card');
      if (answer.chart === 'number') card.style.flex = `${answer.columns.length} 1 ${answer.columns.length * 140 + 40}px`;
      else card.classList.toggle('wide', wide);
    });

  const route = () => {
    const address = location.hash.slice(1).split('?')[0];
    const named = (name) => pages.find((page) => page.dataset.page === name);
    const page = named(address.split('/', 2).join('/')) ?? named(address.split('/')[0]) ?? pages[0];
    // What follows another page's name is a place on it, but what follows tables/ is a page.
    lost.hidden = !address || Boolean(named(address.split('/', address.startsWith('tables/') ? 2 : 1).join('/')));
    lost.textContent = lost.hidden ? '' : `There is no page #${address} here. The model may have changed since the link was made.`;
    if (page !== current) {
      scrolled.set(current, scrollY);
      pages.forEach((other) => (other.hidden = other !== page));
      fill(page);
      all('.side nav a').forEach((link) => (link.ariaCurrent = link.hash.split('?')[0] === `#${page.dataset.page.split('/')[0]}` ? 'page' : null));
      document.querySelector('.side [aria-current]').scrollIntoView({ block: 'nearest', inline: 'nearest' });
      const heading = page.querySelector('h1');
      document.title = `${heading.textContent} · ${title}`;
      if (current) heading.focus();
      scrollTo(0, scrolled.get(page) ?? 0);
      current = page;
    }
    if (address.includes('/')) document.getElementById(address)?.focus();
  };
  addEventListener('hashchange', route);
  route();

  document.getElementById('skip').addEventListener('click', () => current.querySelector('h1').focus());

  const theme = document.getElementById('theme');
  const showTheme = () => (theme.ariaPressed = document.documentElement.dataset.theme === 'dark');
  theme.addEventListener('click', loadstar.toggleTheme);
  addEventListener('loadstar:theme', showTheme);
  showTheme();

  document.getElementById('find').addEventListener('input', ({ target }) => {
    const sought = loadstar.plain(target.value);
    all('[data-words]').forEach((row) => (row.hidden = !loadstar.plain(row.dataset.words).includes(sought)));
    const groups = all('[data-found]');
    groups.forEach((group) => (group.hidden = !group.querySelector('[data-words]:not([hidden])')));
    document.getElementById('unfound').hidden = groups.some((group) => !group.hidden);
  });
})();
