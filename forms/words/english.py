"""English."""

WORDS = {
    "search": """
        search, searches, searching, find, finder, lookup, look up, look for, looking for, query, locate, locator,
        filter, filters, refine, browse, retrieve, narrow
    """,
    "keyword": "keyword*, key word*, search term*, ^terms$, ^words$, full text",
    "show": """
        ^go$, show, view, display, list, ^apply$, ^ok$, ^run$, fetch, ^get$, get .. results, see .. results, ^refresh$,
        update results, update list, update view, apply filter*, ^sort$, ^check$, explore, run report
    """,
    "listing": "show, view, display, list, fetch, get .. results, see .. results, run report",
    "submit": "submit, ^enter$, continue, proceed, ^send$",
    "step": "^finish$, next step, last step",
    "clear": "clear, reset, cancel, close, start over, start again, new search, ^back$, lucky, random, remove filter*",
    "export": "export, download, print, csv, excel, pdf",
    "login": """
        log in, login, log on, logon, sign in, signin, sign on, log out, logout, log off, sign out, password, passcode,
        forgot*, remember me, one time code, username, user name, passwords
    """,
    "register": """
        ^register$, register now, register for, register here, registration, sign up, signup, create .. account, join,
        enrol, enroll, apply now, apply for
    """,
    "subscribe": """
        subscribe, unsubscribe, subscription, newsletter*, mailing list, notify, alert me, create .. alert,
        email alert*, email updates, email me, ^follow$
    """,
    "favour": """
        ^email me, ^e mail me, ^notify me, ^alert me, ^send me, ^text me, ^sign me, ^subscribe, ^add .. my, ^add this,
        ^save this, ^save my, ^save search, ^save as, ^order a, ^request a, ^buy a, ^create a, ^create an, ^watch this
    """,
    "order": """
        cart, basket, add to, buy, checkout, check out now, purchase, ^order$, order now, place .. order, pay, payment,
        donate, book now, ^book$, reserve, bid, coupon, promo code, voucher, quantity, qty, card number, redeem, renew,
        borrow
    """,
    "contact": """
        contact us, ^contact$, send, comment, your comment*, leave a, reply, ^post$, post .. message, post .. question,
        your message, feedback, enquiry form, your name, your question, ask question, ask a question, call me,
        callback, request a, get a quote, invite, report abuse, suggest a, share, guestbook
    """,
    "edit": """
        save, delete, remove, edit, update, create, add, upload, import, vote, poll, rate this, publish, approve,
        reject, modify, insert, rename, merge, move, mark as, confirm, accept, agree, dismiss, restore, purge, block,
        ban, settings, preferences, ^set your, ^set my, ^change your, ^change my
    """,
    "harmless": """
        update results, update list, update view, update search, update filter*, last update, add filter*,
        remove filter*, add .. field, add .. row, add .. criteri*, modify search, edit search, registration number,
        registration no, registration date, registration year, date of registration, purchase order*, publish date,
        confirm search, search settings, send query, ^block$, ^send$
    """,
    "personal": "e mail, email, phone, telephone, mobile number, booking reference, order number",
    "any": """
        ^all, ^any, ^anywhere, ^anytime, ^anything, ^everything, ^everywhere, ^both$, ^either$, no preference,
        no filter, no limit, no min*, no max*, no restriction, don t care, doesn t matter, does not matter, show all,
        view all, search all, ^unlimited$, ^unrestricted$, ^whole, ^entire
    """,
    "choose": "^choose, ^select, ^please, ^pick, no selection, none selected, not selected",
    "sort": """
        sort, sorted, sorting, order by, ordered by, ordering, ^order$, order results, group .. by, group on,
        arrange, ^direction$
    """,
    "sorted": """
        ascending, descending, asc, desc, relevance, relevancy, best match, newest, oldest, latest first, most recent,
        low to high, high to low, lowest, highest, ^a z$, ^z a$, a to z, z to a, alphabetical*, popularity
    """,
    "page_size": """
        per page, page size, pagesize, a page, on each page, number of results, number of rows, number of records,
        results to show, rows to show, max* results, max* rows, max* records, ^show$, ^display$, ^rows$, ^results$,
        ^limit$, at a time
    """,
    "fixed": """
        columns, fields to, show fields, display fields, output, display as, view as, show as, show results as,
        display format, result* format, layout, query name, save as, save .. search, case sensitive, match case,
        highlight*, leave .. blank$, leave .. empty$, do not fill, ^remember, as .. default$, auto refresh, dark mode,
        display results as, match mode, stemming, use synonyms, word forms, word variants, misspellings,
        whole words only, show summaries, show excerpts
    """,
    "mode": """
        all words, any word*, all .. words, any of .. words, all terms, any term*, exact phrase, exact match, ^phrase$,
        whole word*, ^and$, ^or$, contains, starts with, begins with, ends with, equals, is not, greater than$,
        less than$, boolean, fuzzy, ^equal$, one of .. words, part of .. word*, partial word*, partial match*,
        entire word*, complete word*, substring, wildcard*, sounds like, soundex, ^phonetic$, ^insensitive$,
        case insensitive, case sensitive, ignore case, match case, left anchored
    """,
    "maybe_mode": """
        ^all$, ^any$, ^exact, ^partial$, ^sensitive$, ^similar$, ^beginning$, ^begins$, ^ending$, ^is$, ^keyword*,
        ^anywhere$, ^this sentence$, ^this phrase$, natural language
    """,
    "exact": "^exact$",
    "scope": """
        search in, search within, search by, search field*, search on, look in, ^in$, ^within$, ^field$, in field*,
        search type, search scope, search area
    """,
    "field": """
        ^title*, ^author*, ^subject$, ^keyword*, ^isbn, ^abstract$, ^description$, ^name$, ^publisher$, full text,
        all fields, any field
    """,
    "part": "^body$, ^text$, ^content$, ^contents$, ^sender$, ^from$, ^summary$, ^notes$, ^comments$, ^tags$",
    "name": "name$, ^title*, ^keyword*",
    "identifier": "number$, no$, ^id$, id$, code$, ^isbn, ^doi$",
    "brief": "^summary, ^brief, ^totals$",
    "detailed": "^detail*, ^full$, ^full record*, ^full display",
    "on_screen": "^html, ^web, screen, ^browser$, ^online$",
    "broad": "all fields, any field, full text, anywhere, everything, ^keyword*, entire post*, title* and",
    "message": "type .. message, write .. message, your message, ask .. assistant, ask .. question, chat",
    "commands": "bulk action*, batch action*, ^actions$, with selected, select .. action$, choose .. action$",
    "setting": "language, currency, theme, style, skin, time zone, font size",
    "required": "required, mandatory, compulsory",
    "optional": "optional, not required",
    "low": "from, since, after, start, starting, begin*, earliest, between, not before, no earlier than",
    "high": "to, until, till, before, end, ending, latest, through, thru, ^and$, not after, no later than",
    "between": "between",
    "least": "min, minimum, threshold, at least, lowest, more than, greater than, over$, above$",
    "most": "max, maximum, at most, up to, highest, less than, under$, below$, no more than",
    "number": """
        year, years, price, cost, amount, age, size, weight, height, length, width, depth, population, elevation,
        altitude, rating, score, count, salary, mileage, distance, duration, runtime, minutes, latitude, longitude,
        magnitude, capacity, budget, bedrooms, votes, number of, ft, feet, km, kg
    """,
    "date": """
        date, dates, dated, day, period, published, issued, registered, filed, created, modified, updated, posted,
        released, received, added, born, decided
    """,
    "place": "city, station, airport, origin, destination, town, port, address, location, country, sender, recipient",
    "advanced": "advanced, detailed, extended, expert, more options, more filters",
    "help": "help, tips, how to, faq, instructions, syntax, guide, hints",
    "view": """
        ^list$, ^grid$, ^table$, ^map$, ^maps$, ^cards$, ^tiles$, ^gallery$, ^thumbnails$, ^chart*, ^graph*, ^timeline$,
        ^calendar$, ^compact$, ^details$, ^summary$, ^overview$, ^statistics$, ^results$, ^search results$, view$,
        on .. map, as .. list, ^json$, ^xml$, ^rss$, ^sql$
    """,
    "everything": "^all$, ^all results$, ^all records$, ^all items$, ^all types$, ^everything$, ^any$, ^show all$",
    "every": "^all, ^any",
    "navigation": "^home$, ^about, ^contact, ^search$, ^browse$, simple search, basic search, quick search",
    "contents": "table of contents, ^contents$, site map, sitemap, all pages, all topics",
    "index": "^index$, general index, site index, ^a z$, a z index, ^a to z$",
    "catalogue": "catalog, catalogue, database, directory, the register, registry, archive*, collection*",
    "next": """
        next, ^older$, older posts, older entries, older results, older articles, older stories, ^forward$,
        following page, further, onward*, following #, ^continued$, ^earlier$, ^continue search$, continue listing
    """,
    "previous": "prev, previous, newer, ^back$, first, last, ^end$, earlier items, preceding",
    "more": "^more$, more results, load more, show more, view more, see more, load # more, show # more",
    "all_results": """
        ^view all, ^show all, ^see all, ^display all, ^list all, view .. results, show .. results, see .. results,
        display .. results, view .. records, show .. records, display .. records, view .. matches, ^all # results,
        more results in, more results from, omitted results
    """,
    "other_period": """
        previous year, previous month, previous week, previous period, next year, next month, next week, prev* day
    """,
    "forwarding": "not .. redirect*, t .. redirect*, not .. forwarded, being redirected, want to wait",
    "reach": "radius, days back, number of days, days to show",
    "unit": "^days, ^weeks, ^months, ^hours, ^miles, ^km, ^kilomet*",
    "individual": "^individual*, ^person$, ^person name, ^people$",
    "business": "^business*, ^company, ^firm, ^facility, ^organi*",
    "person": "surname, last name, family name, full name, ^name$, author, owner, licensee, party name",
    "pictured": "map, chart, graph, timeline",
    "wider": "search .. archive*, older records, historical records, remove .. filter*",
    "matches": "^matches$, ^hits$, ^results$, ^records$, ^found$, number of .. matches, number of .. records",
    "more_values": "^more, # more, show all, view all, see all, ^expand",
    "page": "page, pages, results, records, items, entries, rows, posts, hits, matches, set, go, to, the",
    "empty": """
        no .. result*, no .. match*, no .. record*, no .. hits, no .. found, no .. entries, no .. items, no .. rows,
        no data, no documents, nothing .. found, nothing match*, nothing to show, nothing to display, found nothing,
        found no, returned no, not match any, n t match any, not find any*, t find any*, not return any, t return any,
        unable to find, zero results, none found, could not find, couldn t find, ^nothing, ^none$, no such,
        no .. matching, no .. to display, no .. to show, no .. available, didn t turn up, came up empty, no luck,
        not .. in our, not on our, not .. the register, there are no, there were no, there is no, ^no .. your,
        ^sorry no, sorry nothing, nothing here
    """,
    "suggestion": """
        you may like, you might like, may also like, might also like, may be interested, might be interested, instead,
        suggestions, similar, recommended, popular, try these, did you mean
    """,
    "too_many": """
        too many .. result*, too many .. match*, too many .. record*, too many .. hits, too many .. found,
        too many rows, too many items, too many entries, too many to, exceeds the .. limit, exceeds the maximum,
        exceeded the maximum
    """,
    "narrow": """
        narrow your, narrow the, narrow down, refine your, refine the, restrict your, limit your search,
        shorter .. range, add .. criteria
    """,
    "refused": """
        too short, too common, is required, are required, required field, must enter, must be, must contain,
        must select, must choose, must provide, must specify, please enter, please select, please choose,
        please provide, please specify, please fill, please type, enter at least, at least one, invalid, not valid,
        not a valid, enter a valid, not allowed, cannot be empty, cannot be blank, not understood, unrecognised,
        unrecognized, syntax error, malformed, bad request, please correct, ^enter, ^choose, ^select a, ^select the,
        ^select at least, ^specify, ^type a, ^provide, you need to, needs at least, should be, ^syntax, bad date,
        cannot exceed, may not exceed, must not exceed,
        wrong format, not recogni*, is needed, are needed, ^unknown, is missing, has to be, have to be, is too long,
        are too long, must fill, must type, must give, check the format, incorrect format
    """,
    "min_length": """
        at least # char*, at least # letter*, at least # digit*, min* .. # char*, min* .. # letter*, # or more char*,
        # or more letter*, # char* or more, # letter* or more, # char* min*, fewer than # char*, less than # char*,
        shorter than # char*, fewer than # letter*, under # char*, min* .. length .. #
    """,
    "expired": """
        session .. expired, session .. timed out, session .. ended, session timeout, session .. invalid,
        invalid session, session .. lost, search .. expired, results .. expired, page .. expired, form .. expired,
        token .. expired, token .. invalid, token .. missing, invalid .. token, token mismatch, csrf, viewstate,
        view state, no longer valid, already been used, already used, start .. search again, session .. over,
        form .. stale, no current search, no search in progress, been inactive, inactivity, search .. timed out,
        away .. too long, idle .. too long, inactive .. too long, been idle, took too long to submit
    """,
    "error": """
        server error, internal error, error occurred, error has occurred, went wrong, temporarily unavailable,
        try again later, database error, sql error, fatal error, unexpected error, traceback, timed out, time limit,
        under maintenance, too busy, bad gateway, search failed, ^error$, runtime error, could not be completed,
        rate limit*, not connect, unable to connect, connection failed, please wait .. #, overloaded, slow down,
        service unavailable, is unavailable, ^exception, unhandled exception, application exception, once every #,
        down for maintenance, undergoing maintenance, warning mysql*, mysql error, sqlstate, query failed,
        timeout expired, network error, failed to load, unable to load, exceeded .. daily, daily .. limit .. reached,
        reached .. daily, quota .. exceeded
    """,
    "throttle": """
        too many requests, too many searches, too many queries, between searches, between requests, ^slow down,
        please slow down, rate limit exceeded, rate limit reached, been rate limited, exceeded .. rate limit,
        search* .. too quickly, search* .. too fast, search* .. too often, search* .. too frequent*, only .. once every,
        request* .. too quickly, request* .. too fast, request* .. too frequent*, search .. so soon, was throttled
    """,
    "challenge": """
        captcha, recaptcha, not a robot, are you a robot, you are .. human, you re .. human, are you human,
        human verification, verification required, verification code, security check, unusual traffic,
        automated requests, automated queries, checking your browser, access denied, been blocked, characters you see,
        characters shown, you are a person, you re a person, a real person, verify you are, prove you are
    """,
    "denied": "access denied, been blocked",
    "login_wall": """
        must .. log in, must .. logged in, must .. sign in, must .. signed in, need .. log in, need .. logged in,
        need .. sign in, please log in, please login, please sign in, log in to continue, sign in to continue,
        log in to view, sign in to view, login required, authentication required, members only, subscribers only
    """,
    "terms": """
        accept .. terms, agree .. terms, accept .. conditions, agree .. conditions, accept .. disclaimer, ^i agree,
        ^i accept
    """,
    "aside": """
        comment*, reply, review, newsletter, cookie*, to save, to post, favourite*, favorite*, wish list, basket, cart,
        protected by
    """,
    "span": "# - #, # to #, # through #, # thru #, # through to #",
    "of": "of, out of, from, /",
    "about": "about, approximately, approx, around, roughly, over, more than, at least, estimated, some, nearly, ~",
    "filler": "a, an, total, of, exactly, all, the, is, are, was, were",
    "total": """
        found, returned, matched, matches, yielded, produced, total, in all, count, there are, there were, showing all,
        displaying all, number of .. results, number of .. records, number of .. matches, number of .. hits,
        total .. records, total .. results, total .. hits, total .. items, total .. rows, total .. matches,
        total .. entries, we have, we found
    """,
    "found": """
        found, match, matches, matched, matching, in all, in total, total, altogether, returned, meet, met, satisfy
    """,
    "counted": """
        result, results, hit, hits, match, matches, record, records, row, rows, entry, entries, item, items, documents,
        products, listings, search results, product, document, articles, matching
    """,
    "shown": "showing, displaying, show, shows, display, viewing, shown, displayed, listed, listing",
    "other_number": """
        page #, page # of #, page # / #, pages # - # of #, # pages, # of # pages, # .. per page, # .. a page,
        # .. on this page, # .. at a time, per page #, next #, previous #, prev #, last #, # second*, # sec, # secs,
        # ms, # s$, # millisecond*, # minute*, # hour*, # day*, # week*, # month*, # year*, # k, # million, # thousand,
        # selected, # of # selected, # .. cart, # .. basket, cart .. #, basket .. #, # comment*, # review*, # star*,
        # user* online, # views, # replies, step # of #, # queries, # error*, # filter*, # kb, # mb, # visit*,
        visitors #, # guests, # members online, total .. price #, # downloads, ^top #, on #, for #, with #, buy #,
        select #, compare .. #, save #, # new
    """,
    "page_count": "page # of #, page of #, page # / #, # of # pages",
    "cap": """
        first #, up to #, at most #, max* #, maximum of #, limited to #, limit of #, limit is #, no more than #,
        capped at #, truncated to #, truncated at #, cut off at #, only # .. shown, only # .. displayed,
        only # .. listed, only .. top #, maximum number .. #, # most recent, # most relevant, showing .. top #,
        displaying .. top #, only the last #, limit reached .. #, # .. maximum reached, # .. limit reached
    """,
    "truncated": """
        only the first, showing .. first, displaying .. first, first # .. shown, first # .. displayed,
        first # .. listed, first # of, first # only, truncated, cut off, cut short, not all .. shown,
        not all .. displayed, not shown, were omitted, limit reached, been limited, were limited, was limited,
        only # .. shown, only # .. displayed, only # .. listed, more .. than can be, showing .. top #,
        displaying .. top #, maximum reached, maximum .. reached, been omitted, limit .. reached, partial list,
        partial results
    """,
    "size": """
        searching #, search #, search .. of #, search over #, search all #, search among #, search our #, any of the #,
        contains #, contains .. #, holds #, lists #, covers #, index of #, database of #, collection of #,
        catalog* of #, register of #, browse #, browse all #, # .. in the database, # .. in the index,
        # .. in the catalog*, # .. in the collection, # .. in the register, # .. indexed, # .. on file
    """,
    "include": "include, including, incl, also",
    "only": "only, exclude, hide, without",
    "or_more": "or more, and more",
    "load": "load",
    "block": "# pages",
    "period": "day, days, week*, month*, year*, hours",
    "vague": """
        more specific, too broad, too general, too large, too wide, too vague, more precise, more criteria,
        fewer results
    """,
    "offset": "start with$, start at, start from, offset, page number, go to page",
    "jump": "jump, ^go to$, quick links, quick navigation, navigate",
    "refresh": "^update$",
    "partial": "^contains, containing, partial*, substring, anywhere, part of .. word*, insensitive, ignore case",
    "event": "start, end, begin*",
    "ignored": "too common, words .. ignored, stop word*, stopword*",
}
