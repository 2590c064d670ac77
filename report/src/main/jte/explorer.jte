@param dev.loadstar.answer.Answers answers
<header class="heading"><h1 tabindex="-1">Explore</h1></header>
