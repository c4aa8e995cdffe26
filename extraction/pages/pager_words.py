"""What the links and buttons of a pager are called, in common languages."""

import re

from extraction.values.words import words_of

MAX_LABEL_LENGTH = 80


def _phrases(text: str) -> frozenset[str]:
    return frozenset(key_of(phrase) for phrase in text.split(","))


def key_of(label: str) -> str:
    """A label's letters, with case, accents, numbers and ornaments dropped."""
    return "".join(filter(str.isalpha, "".join(words_of(label))))


NEXT = _phrases(
    """next, next page, go to next page, go to the next page, next results, next items, next entries,
    next posts, next products, next records, next rows, show next, view next, older posts, older entries,
    older articles, older stories, nächste, nächste Seite, zur nächsten Seite, weiter, vorwärts,
    eine Seite vor, ältere Beiträge, suivant, suivante, suivants, page suivante, résultats suivants,
    articles plus anciens, siguiente, siguientes, página siguiente, siguiente página, entradas antiguas,
    següent, próxima, próximo, próxima página, seguinte, página seguinte, successiva, successivo,
    successivi, pagina successiva, avanti, prossima, volgende, volgende pagina, nästa, nästa sida, næste,
    næste side, neste, neste side, seuraava, seuraava sivu, następna, następny, następna strona, dalej,
    další, další strana, další stránka, následující, ďalšia, naslednja, sljedeća, sledeća, következő,
    következő oldal, următoarea, pagina următoare, înainte, sonraki, sonraki sayfa, ileri, järgmine, kitas,
    nākamā, επόμενη, επόμενο, επόμενη σελίδα, следующая, следующая страница, следующие, след, далее, дальше,
    вперёд, наступна, наступна сторінка, далі, следваща, следећа, הבא, לעמוד הבא, העמוד הבא, التالي,
    التالية, الصفحة التالية, بعدی, صفحه بعد, اگلا, अगला, अगला पृष्ठ, आगे, পরবর্তী, அடுத்து, ถัดไป,
    หน้าถัดไป, ต่อไป, tiếp, tiếp theo, trang sau, trang tiếp, berikutnya, selanjutnya, halaman berikutnya,
    seterusnya, susunod, 下一页, 下一頁, 下页, 下頁, 后页, 後頁, 后一页, 次へ, 次, 次のページ, 次のページへ,
    次ページ, 次の件, 次の件へ, 다음, 다음 페이지"""
)
# These also lead from a teaser to its article, so they need an address with paging in it.
MORE = _phrases(
    """more, load more, show more, see more, view more, more results, more posts, more items, more products,
    load more results, load more posts, load more products, load more items, show more results, older,
    forward, continue, mehr, mehr laden, mehr anzeigen, weitere Ergebnisse, vor, voir plus, afficher plus,
    charger plus, plus de résultats, ver más, cargar más, mostrar más, más resultados, ver mais,
    carregar mais, mostra altri, carica altri, meer laden, toon meer, visa fler, pokaż więcej, daha fazla,
    ещё, показать ещё, загрузить ещё, المزيد, 更多, 加载更多, 查看更多, もっと見る, さらに表示, 더보기,
    xem thêm, 加載更多, 載入更多, 显示更多, もっと読み込む, さらに読み込む, 더 불러오기"""
)
ELSEWHERE = _phrases(
    """last, last page, go to last page, end, first, first page, letzte, letzte Seite, Ende, dernier,
    dernière, dernière page, fin, último, última, última página, ultima pagina, laatste, sista, ostatnia,
    poslední, son, son sayfa, последняя, в конец, остання, الأخيرة, 末页, 尾页, 最后一页, 最後, 最後へ,
    마지막, next post, next article, next story, next slide, next image, next photo, next month, next week,
    next day, next year, 下一篇, 次の記事"""
)
OLDER = _phrases(
    """older, older posts, older entries, older articles, older stories, older news, earlier, älter, ältere,
    ältere Beiträge, plus anciens, articles plus anciens, entradas antiguas, más antiguos, mais antigos,
    meno recenti, ouder, oudere berichten, äldre, starsze, starší, старые, раньше"""
)
BACK = _phrases(
    """previous, prev, previous page, go to previous page, back, newer, newer posts, newer entries, zurück,
    vorherige, vorherige Seite, précédent, précédente, page précédente, anterior, página anterior, precedente,
    vorige, föregående, poprzednia, předchozí, önceki, назад, предыдущая, السابق, 上一页, 上一頁, 前へ,
    前のページ, 이전"""
)
# These follow a list's own "Load" or "Show", whatever it calls its records.
_MORE_OF = re.compile(
    r"(?:(?:load|show|see|view|display|get|fetch)(?: the)? (?:more|next|older)|(?:voir|afficher|charger) plus"
    r"|(?:ver|cargar|mostrar|carregar) (?:mas|mais)|(?:mostra|carica) altr[ie]|(?:toon|laad) meer"
    r"|(?:load|show) all|tout afficher|mostrar tod[oa]s?|mostra tutt[ie]|(?:visa|ladda) (?:fler|mer)"
    r"|(?:vis|hent|indlæs|last) (?:flere|mere?)|(?:nayta|lataa) lisaa|(?:pokaz|za[lł]aduj|wczytaj) wiecej"
    r"|(?:nacist|zobrazit) (?:dalsi|vice)|daha fazla|(?:показать|загрузить|показати) (?:еще|больше|ще)"
    r"|muat lebih|(?:عرض|تحميل) المزيد)(?: \w+){0,3}"
    r"|(?:mehr|weitere|meer|alle)(?: \w+)? (?:laden|anzeigen|zeigen|tonen|weergeven)"
    r"|more (?:results|items|products|posts|articles|stories|news|jobs|events|entries|rows|records)"
)
_NO_RECORDS = re.compile(
    r"\b(?:filter|filtre|filtro|option|detail|detalle|info|about|text|description|categor|tag|photo|image|"
    r"like this|from|repl|brand|marke|colou?r|size|column|spec|feature|amenit|less)"
)
# These also end a step of a form, or a notice.
_GOING_ON = _phrases("continue, forward, vor")
LOADING = re.compile("load|laden|charger|cargar|carregar|carica|загруз|加载|result|ergebnis")
ARROW = re.compile(r"[-=]{0,2}[>›→⟩〉❯▶►▸➔➜➡⇒⟶＞]\ufe0f?|(?:chevron_right|navigate_next|arrow_forward)")
DOUBLE_ARROW = re.compile(r"»|>>|››|≫|》")


def asks_for_more(label: str) -> bool:
    """Whether a button's label is such as "Show more" or "Load 20 more jobs"."""
    phrase = " ".join(word for word in words_of(label) if not word.isdecimal())
    if _MORE_OF.fullmatch(phrase):
        return not _NO_RECORDS.search(phrase)
    return key_of(label) in MORE and key_of(label) not in _GOING_ON
