@param Assets assets
@param dev.loadstar.answer.Answers answers
@param boolean live
<!doctype html>
<html lang="en">
@template.head(assets = assets, title = answers.model().name())
<body>
<div class="side">
  <nav aria-label="Pages">
    <a href="#dashboard">Dashboard</a>
    @if(live)
    <a href="#explore">Explore</a>
    @endif
  </nav>
</div>
<main>
  <section data-page="dashboard" hidden></section>
  @if(live)
  <section data-page="explore" hidden>
    @template.explorer(answers = answers)
  </section>
  @endif
</main>
@for(String script : assets.scripts().subList(1, assets.scripts().size()))
<script>$unsafe{script}</script>
@endfor
</body>
</html>
