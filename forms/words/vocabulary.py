"""Conventions of the web and words of its languages, as record extraction needs them. All are lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _phrases(text: str) -> frozenset[str]:
    return frozenset(phrase.strip() for phrase in text.split(","))


# Words within class names and ids.
CHROME_TAGS = _words("nav header footer aside menu select")
CHROME_ROLES = _words("navigation banner contentinfo complementary menu menubar tablist dialog listbox")
CHROME_WORDS = _words(
    "nav navbar navigation menu submenu megamenu dropdown footer foot masthead sidebar aside breadcrumb breadcrumbs "
    "crumbs facet facets filter filters refine refinement refinements pagination pager paging pagenav paginate "
    "tabs toolbar social share related recommended recommendations trending popular promo ad ads advert sponsored "
    "carousel slider modal popup cookie suggestions suggest rail hot"
)
ADVERT_WORDS = _words(
    "ad ads advert advertisement adsbygoogle sponsor sponsored promoted promotion banner newsletter subscribe signup "
    "广告 廣告 推广 推廣 赞助 広告 anzeige werbung publicité publicidad publicidade реклама"
)
RESULT_WORDS = _words("result results searchresult searchresults hit hits serp record records listing listings")
ITEM_WORDS = _words("item entry card product article post story row teaser")
MESSAGE_WORDS = _words("error errors alert noresults notfound")
HIGHLIGHT_WORDS = _words("highlight highlighted hilite hilight hl match matched searchmatch searchterm searchword")
STATE_WORDS = _words(
    "odd even alt alternate alternating altrow first last active selected current visited hover open closed "
    "clearfix clear cf ng is has js no not"
)
STANDING_WORDS = _words("status state availability stock condition")
STYLE_PREFIXES = _words(
    "col m mt mb ml mr ms me mx my p pt pb pl pr ps pe px py w h d bg fs fw font flex grid gap align justify float "
    "pull border rounded shadow leading tracking items fa glyphicon sm md lg xl xs css sc"
)
STYLE_WORDS = _words(
    "text small large big bold muted left right center top bottom inner outer wrap wrapper container box block "
    "inline main primary secondary gray grey red green blue black white dark light nowrap truncate sm md lg xl xs "
    "field value val data info content body cell col column line list link btn button span div txt search views "
    "media group section meta metadata details detail label badge size base color start end clean bidi icon"
)
HEADER_WORDS = _words("head header thead th hd heading headings")
GROUP_WORDS = _words("group heading header divider separator section subhead subheading category letter")
GADGET_PREFIXES = ("sort", "icon", "arrow", "caret", "tooltip", "dropdown", "popover")
BADGE_WORDS = _words("badge badges pill pills chip chips lozenge ribbon flair sticker tag tags flag")
TONE_WORDS = _words("success danger warning info default primary important new hot red green blue")
CONTROL_WORDS = _words("btn button cta action actions toggle")
TITLE_WORDS = _words("title heading headline tit")
SUMMARY_WORDS = _words("summary snippet excerpt abstract teaser desc intro")

# Parameters of links.
SESSION_PARAMETERS = _words(
    "jsessionid phpsessid aspsessionid sessionid session_id sessid cfid cftoken oscsid zenid _sid"
)
ACTING_WORDS = _words("delete del remove destroy add addtocart cart basket buy vote logout subscribe unsubscribe")
# Words in the names of a script's functions.
OPENING_WORDS = _words(
    "open view show display go goto jump navigate redirect visit popup pop window win detail details preview download "
    "read location link url href doc document pdf file openwin openwindow openurl newwindow showdetail"
)
SENDING_WORDS = ACTING_WORDS | _words(
    "track tracker tracking log ga gtag push send post ajax submit save set update edit share copy like favorite "
    "favourite fav follow mark report confirm cancel approve renew reserve borrow withdraw unpublish clone "
    "bookmark pick"
)
ECHO_PARAMETERS = _words(
    "sid session sess token q query search searchterm searchterms search_id searchid keyword keywords kw wd term "
    "terms highlight hl hilite h qid queryid rank pos position index idx offset start page sr ref from back return "
    "returnurl return_url source src sort order"
)

# Text that tells a visitor what to do, and says nothing about a record.
OPENERS = _phrases(
    "view, view details, view record, details, detail, more info, 查看, 详情, 详细, 查看详情, 詳情, 詳細, "
    "檢視, 詳細を見る, 表示, ansehen, anzeigen, voir, détails, ver, detalles, detalhes, подробнее, просмотр"
)
ACTIONS = OPENERS | _phrases(
    "show, open, view more, more, read more, learn more, see more, edit, delete, select, compare, save, share, print, "
    "download, remove, buy, buy now, add to cart, add to basket, go, less, show more, show less, expand, collapse, "
    "展开, 收起, 展開, 更多, 阅读全文, 编辑, 删除, 下载, 预订, 购买, 收藏, 加入购物车, 編輯, 刪除, 下載, "
    "もっと見る, 続きを読む, mehr, weiterlesen, bearbeiten, in den warenkorb, lire la suite, modifier, "
    "ajouter au panier, ver más, leer más, editar, ver mais, leia mais, читать далее, скачать, в корзину"
)
BADGE_TEXTS = _words("new hot updated featured sale 新 热 熱 荐 置顶 置頂 推荐 推薦 热门 熱門 最新 精华 原创")
ASIDE_HEADINGS = _phrases(
    "news, related, popular, trending, recommended, you may, you might, most read, latest, recently, sponsored, "
    "notices, see also, 热门, 推荐, 相关, 最新, 公告, 熱門, 推薦, 相關, 関連, 人気, おすすめ, お知らせ, "
    "beliebt, ähnliche, aktuelles, populaire, actualités, relacionad, noticias, notícias, "
    "новости, популярн, похожие"
)
PAGER_WORDS = _words(
    "next previous prev first last page pages of go to more newer older weiter zurück seite von nächste suivant "
    "précédent suivante précédente sur de siguiente anterior página próxima próximo далее назад следующая "
    "предыдущая страница из 下一页 上一页 首页 尾页 末页 下页 上页 下一頁 上一頁 首頁 末頁 第 页 頁 共 条 條 次へ 前へ"
)
TOTAL_WORDS = _words("total totals subtotal sum summe gesamt итого всего 合计 总计 小计 合計 總計 小計")

# Names of columns.
RANK_NAMES = _phrases("row, s.no, sr. no, sl. no, lfd. nr, 序号, 序號, 序, 項次, 項番, № п/п")
QUERY_NAMES = _phrases(
    "relevance, relevancy, matching, matched, matched terms, matching terms, 相关度, 相關度, 関連度, relevanz, "
    "pertinence, relevancia, relevância, релевантность"
)
IDENTIFIER_WORDS = _words(
    "id uid uuid identifier no nr num number code ref reference key isbn issn doi sku accession serial nummer "
    "kennung numéro référence identifiant número código referencia referência номер код артикул"
)
SURE_IDENTIFIERS = _words("id uid uuid identifier reference isbn doi sku 编号 編號")
IDENTIFIER_ENDINGS = ("id", "号", "號", "码", "碼", "コード", "nummer")
RELATIVE_TIME = (
    r"\b(?:ago|just now|yesterday|today|gestern|heute|il y a|hier|hace|ayer|hoy|há|atrás|ontem|назад|вчера|сегодня)\b"
    r"|\bvor \d|[秒钟鐘时時天日周週月年分間]前|刚刚|剛剛|昨天|今天|昨日"
    r"|^\d{1,3} ?[个個小分]?[秒钟鐘时時天周週月年分][之以]前$"
)
CREDIT = r"(?i)\W*(?:\w+ )?by ([^\d:]{2,60}?)(?:,| on| at| [@|·•»–—-]) (.+?)(?: [\[(]\d+%[\])])?"
SIZE_UNITS = ("byte", "Byte", "KB", "kB", "MB", "GB", "字节", "位元組", "バイト", "octet", "байт")
FIELD_WORDS = _words(
    "author authors byline creator publisher date time price description category categories tags genre location "
    "address city country phone email rating status type year source brand company department duration language"
)
FIELD_NAMES = FIELD_WORDS | _words(
    "name number no. id code reference title town county region area size published updated posted added issued "
    "名称 编号 作者 日期 时间 价格 状态 类型 类别 地址 地区 来源 电话 发布时间 发布日期 名稱 編號 時間 價格 狀態 類型"
)
LEADING_WORDS = _words("by on in at from of for to with since until under via")

# JSON-LD that describes the site rather than a record.
FRAME_TYPES = _words(
    "website webpage searchresultspage collectionpage organization breadcrumblist sitenavigationelement imageobject "
    "itemlist searchaction"
)
FRAME_PROPERTIES = _words("position mainEntityOfPage potentialAction isPartOf breadcrumb")

# Files that may belong to a record, and pictures that belong to the site.
DOCUMENT_ENDINGS = _words(
    "pdf doc docx odt rtf txt epub djvu ps xls xlsx ods csv tsv ppt pptx odp zip gz tgz bz2 xz 7z rar patch diff "
    "caj ofd wps"
)
MEDIA_ENDINGS = _words("jpg jpeg png gif webp avif tif tiff bmp svg mp3 wav ogg oga flac m4a mp4 webm ogv mov avi mkv")
ORNAMENT_WORDS = _words(
    "logo icon icons sprite spacer blank pixel bullet arrow button btn avatar loading spinner emoji"
)
