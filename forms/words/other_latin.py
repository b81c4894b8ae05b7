"""The commonest words of further languages that use the Latin script."""

WORDS = {
    "search": """
        cerca, ricerca, trova, zoek*, szukaj, wyszuk*, hledat, hledej, vyhled*, hľadať, sök, søg, søk, hae, haku, etsi,
        keres*, ^ara$, arama, caută, căutare, cari, tìm, pretra*, traži, ieškoti, paieška, meklēt, otsi
    """,
    "login": "accedi, inloggen, zaloguj, přihlásit, logga in, log ind, kirjaudu, belépés, giriş",
    "register": "registrati, registreren, zarejestruj",
    "subscribe": "iscriviti, aanmelden, inschrijven, zapisz, odebírat, prenumerera, tilmeld, feliratkoz*",
    "order": "carrello, acquista, winkelwagen, koszyk*, košík*, kosár*, sepet*",
    "contact": "invia, verstuur, verzenden, wyślij, odeslat, skicka, küld*, gönder",
    "edit": "salva, elimina, opslaan, verwijder*, dodaj, usuń, uložit, smazat, spara, mentés*, kaydet",
    "any": "^tutti, ^tutte, ^wszystk*, ^vše*, ^alla$, ^kaikki, ^összes, ^tümü",
    "next": """
        successiv*, avanti, volgende, następn*, dalej, další, nästa, næste, neste, seuraava, következő, sonraki,
        următoare*
    """,
    "previous": "precedente, indietro, vorige, poprzedni*, předchozí, föregående, forrige, önceki",
    "counted": "risultati, resultaten, wyników, výsledků, träffar, találat",
    "empty": "nessun risultato, geen resultaten, brak wyników",
}
