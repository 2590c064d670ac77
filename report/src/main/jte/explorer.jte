@param Site site
<header class="heading">
  <h1 tabindex="-1">Explore</h1>
  <p>Ask your own question of ${site.model().name()}.</p>
</header>
<div class="x-layout" id="explorer-layout">
  <div class="card x-controls" id="explorer-controls"></div>
  <div class="card x-result" id="explorer-result" aria-busy="true">
    <header>
      <div><h2 id="explorer-title">New question</h2><p id="explorer-subtitle"></p></div>
      <div class="x-segments" id="explorer-kinds" role="group" aria-label="Chart"></div>
      <button type="button" class="button" id="explorer-share">Copy link</button>
    </header>
    <div class="empty" id="explorer-notice" aria-live="polite"></div>
    <div id="explorer-answered" hidden>
      <div id="explorer-chart"></div>
      <div id="explorer-table"></div>
      <p class="x-hint" id="explorer-status" role="status"></p>
      <details class="x-sql">
        <summary>SQL</summary>
        <button type="button" class="button" id="explorer-copy">Copy SQL</button>
        <pre id="explorer-sql" tabindex="0"></pre>
      </details>
    </div>
  </div>
</div>
<dialog class="x-dialog" id="explorer-dialog"></dialog>
