// Runs before the first paint, so that a dark page never flashes white.
'use strict';
const loadstar = (window.loadstar = {});
(() => {
  const system = matchMedia('(prefers-color-scheme: dark)');
  let chosen = null;
  try {
    chosen = localStorage.getItem('loadstar-theme');
  } catch {
    // A browser may deny storage to a file. The choice then lasts as long as the page.
  }
  const isDark = () => (chosen ? chosen === 'dark' : system.matches);
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? 'dark' : 'light';
    dispatchEvent(new Event('loadstar:theme'));
  };
  loadstar.toggleTheme = () => {
    chosen = isDark() ? 'light' : 'dark';
    apply();
    try {
      localStorage.setItem('loadstar-theme', chosen);
    } catch {
      // As above.
    }
  };
  system.addEventListener('change', apply);
  apply();
})();
