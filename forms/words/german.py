"""German."""

WORDS = {
    "search": """
        suche, suchen, *suche, *suchen, suchbegriff*, suchwort*, suchanfrage, suchformular, finden, filtern, recherche,
        recherchieren, abfrage, abfragen
    """,
    "keyword": "stichwort*, schlagwort*, suchbegriff*, volltext*",
    "show": "anzeigen, zeigen, ^los$, anwenden, ansehen, übernehmen, ^aktualisieren$, auflisten",
    "submit": "absenden, abschicken, ^weiter$, ^starten$, ^senden$",
    "clear": "zurücksetzen, abbrechen, leeren, schließen, verwerfen, neue suche",
    "export": "exportieren, herunterladen, drucken",
    "login": "anmelden, anmeldung, einloggen, abmelden, ausloggen, passwort, kennwort",
    "register": "registrieren, registrierung, konto erstellen, konto anlegen, mitglied werden",
    "subscribe": "abonnieren, abbestellen, eintragen, austragen, benachrichtigen, suchagent*",
    "order": "warenkorb, kaufen, bestellen, kasse, buchen, reservieren, spenden, gutschein*, menge, bezahlen",
    "contact": "senden, kommentar, kommentieren, ihre nachricht, ^kontakt$, kontaktformular, antworten, ihr name",
    "edit": """
        speichern, löschen, entfernen, bearbeiten, ändern, hinzufügen, erstellen, hochladen, abstimmen, umfrage,
        bestätigen, akzeptieren, einstellungen
    """,
    "harmless": "suche ändern, filter hinzufügen, filter entfernen, ^senden$",
    "personal": "telefon*, bestellnummer",
    "any": "^alle, ^alles, ^beliebig*, ^egal$, keine einschränkung, ^überall, ^gesamt*, ^sämtliche",
    "choose": "^bitte, wählen, auswählen, keine auswahl",
    "sort": "sortier*, reihenfolge, ordnen",
    "sorted": "aufsteigend, absteigend, relevanz, neueste, älteste",
    "page_size": "pro seite, je seite, trefferanzahl, anzahl .. treffer, anzahl .. ergebnisse",
    "fixed": "spalten, ausgabeformat, ansicht, darstellung",
    "mode": "alle wörter, eines der wörter, alle begriffe, genaue*, exakt*, enthält, beginnt mit, ^und$, ^oder$",
    "scope": "suchen in, suche in, suchfeld, suchbereich",
    "field": "^titel$, ^autor*, ^verfasser*, ^schlagwort$, ^verlag$, volltext",
    "broad": "alle felder, allen feldern, volltext, freitext",
    "setting": "sprache, währung",
    "required": "pflichtfeld, erforderlich",
    "optional": "freiwillig",
    "low": "von, ab, seit, vom, beginn, anfang*, zwischen, startdatum",
    "high": "bis, ende, ^und$, enddatum",
    "least": "mindest*",
    "most": "höchst*, maximal*",
    "number": """
        jahr, *jahr, preis, *preis, betrag, alter, größe, gewicht, fläche, *fläche, anzahl, höhe, länge, einwohner*
    """,
    "date": "datum, *datum, zeitraum",
    "place": "stadt, ort, bahnhof, flughafen, haltestelle",
    "advanced": "erweitert*, detailsuche, expertensuche, profisuche",
    "help": "hilfe, suchtipps, tipps, anleitung, hinweise",
    "catalogue": "katalog, datenbank, verzeichnis",
    "next": """
        nächste*, ^weiter$, ^vor$, vorwärts, weiterblättern, ^ältere$, ältere beiträge, ältere einträge, seite vor,
        seite weiter, folgende seite
    """,
    "previous": "zurück, vorherige*, vorige*, erste*, letzte*",
    "more": "^mehr$, mehr laden, mehr anzeigen, weitere ergebnisse, weitere treffer, weitere laden",
    "page": "seite, treffer, ergebnisse, einträge, zur, eine",
    "empty": """
        kein* .. treffer, kein* .. *ergebnis, kein* .. *ergebnisse, kein* .. gefunden, kein* .. einträge, keine daten*,
        nichts gefunden
    """,
    "suggestion": "meinten sie, stattdessen, empfehlungen, ähnliche, interessieren",
    "too_many": "zu viele treffer, zu viele ergebnisse, zu viele datensätze",
    "narrow": "schränken sie, einschränken, verfeinern sie, grenzen sie",
    "refused": """
        zu kurz, ungültig*, bitte geben sie, bitte wählen sie, bitte füllen, muss mindestens, ist erforderlich,
        darf nicht leer
    """,
    "min_length": "mindestens # zeichen, mindestens # buchstaben, weniger als # zeichen, min # zeichen",
    "expired": "sitzung .. abgelaufen, session .. abgelaufen, sitzung .. ungültig, sitzung .. beendet",
    "error": "fehler .. aufgetreten, serverfehler, interner fehler, später erneut, später noch, wartungsarbeiten",
    "throttle": "zu viele anfragen",
    "challenge": "kein roboter, sicherheitsabfrage, ein mensch sind, zugriff verweigert",
    "login_wall": "melden sie sich .. an, anmeldung erforderlich, müssen .. angemeldet, loggen sie sich",
    "terms": "*bedingungen .. akzeptieren, akzeptiere* .. *bedingungen, ich stimme .. zu",
    "aside": "kommentar*, warenkorb, merkliste",
    "span": "# bis #",
    "of": "von, aus",
    "about": "etwa, ca, ungefähr, rund, über, mehr als, mindestens",
    "filler": "insgesamt, genau",
    "total": "insgesamt, gesamt, ergab, gefunden, lieferte, trefferzahl, anzahl .. treffer",
    "found": "gefunden, insgesamt, gesamt, entsprechen",
    "counted": """
        treffer, treffern, ergebnis, ergebnisse, ergebnissen, suchergebnis*, einträge, einträgen, eintrag, datensätze*,
        datensatz, artikel, dokumente, produkte
    """,
    "shown": "zeige, angezeigt, anzeige",
    "other_number": """
        seite #, seite # von #, seite # / #, # seiten, # .. pro seite, # .. je seite, pro seite #, nächste* #,
        # sekunde*, # tage*, # jahre*, # kommentar*, # .. warenkorb, warenkorb .. #, # mio
    """,
    "cap": "ersten #, maximal #, höchstens #, bis zu #, auf # .. begrenzt, auf # .. beschränkt",
    "truncated": "nur die ersten, ersten # .. angezeigt, gekürzt",
    "size": "enthält #, umfasst #, suche in #, durchsuchen sie #, verzeichnet #",
    "include": "einschließlich, inklusive, auch",
    "only": "nur, ohne",
    "load": "laden",
    "partial": "enthält",
    "vague": "zu allgemein, genauer",
    "jump": "gehe zu, springe zu, schnellzugriff",
}
