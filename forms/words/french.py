"""French."""

WORDS = {
    "search": "recherch*, cherch*, trouver, trouvez, filtrer, filtres, affiner, interroger",
    "keyword": "mot clé, mots clés, mots clefs, mot clef",
    "show": "afficher, voir, appliquer, consulter, actualiser",
    "submit": "valider, soumettre, continuer, lancer, ^envoyer$",
    "clear": "effacer, réinitialiser, annuler, fermer, nouvelle recherche",
    "export": "exporter, télécharger, imprimer",
    "login": """
        connexion, connecter, déconnexion, déconnecter, identifier vous, s identifier, identifiez vous, mot de passe
    """,
    "register": "inscription, inscrire, inscris, inscrivez, créer .. compte",
    "subscribe": "abonner, abonne, abonnez, abonnement, désabonner, lettre d information, créer .. alerte",
    "order": "panier, acheter, ^commander$, payer, réserver, quantité, faire un don",
    "contact": "envoyer, commentaire, votre message, contactez, contacter, répondre, votre nom",
    "edit": """
        enregistrer, sauvegarder, supprimer, modifier, ajouter, créer, publier, voter, sondage, téléverser, confirmer,
        accepter
    """,
    "harmless": "modifier .. recherche, ajouter .. critère, date d inscription, ^envoyer$",
    "personal": "courriel, téléphone",
    "any": "^tous, ^toutes, ^tout, ^indifférent*, peu importe, n importe",
    "choose": "choisir, choisissez, sélectionne*, veuillez",
    "sort": "trier, tri, trié*, classer par, ordre",
    "sorted": "croissant*, décroissant*, pertinence, plus récent*",
    "page_size": "par page, nombre de résultats",
    "fixed": "colonnes, affichage, format de sortie",
    "mode": "tous les mots, un des mots, expression exacte, contient, commence par, ^et$, ^ou$",
    "scope": "rechercher dans, chercher dans, ^dans$",
    "field": "^titre$, ^auteur$, ^sujet$, ^éditeur$, texte intégral",
    "broad": "tous les champs, tous champs, texte intégral",
    "setting": "langue, devise",
    "required": "obligatoire, requis",
    "optional": "facultatif",
    "low": "^de$, ^du$, de$, du$, depuis, à partir, après, début, entre",
    "high": "^à$, à$, au$, jusqu*, avant, fin, ^et$",
    "least": "mini",
    "most": "maxi",
    "number": "année, prix, montant, âge, taille, poids, surface, nombre de",
    "date": "période",
    "place": "ville, gare, aéroport, lieu",
    "advanced": "avancée, détaillée, experte",
    "help": "aide, conseils, mode d emploi",
    "catalogue": "base de données, annuaire, répertoire",
    "next": "suivant*, ^suiv$, ^suite$, plus anciens, prochaine page",
    "previous": "précédent*, préc, premi*, derni*, ^fin$",
    "more": "voir plus, afficher plus, charger plus, plus de résultats",
    "page": "résultats, la, aller, à",
    "empty": """
        aucun* .. résultat*, aucun* .. trouvé*, aucun* .. correspond*, aucune réponse, aucune donnée,
        aucun enregistrement, aucun document, pas de résultat*, rien trouvé
    """,
    "suggestion": "vouliez vous, pourraient vous, similaires",
    "too_many": "trop de résultats, trop de réponses",
    "narrow": "affinez, précisez, restreindre, affiner votre, préciser votre",
    "refused": """
        trop court*, invalide, non valide, pas valide, veuillez saisir, veuillez entrer, veuillez sélectionner,
        veuillez choisir, veuillez renseigner, est obligatoire, doit contenir, doit comporter, vous devez saisir
    """,
    "min_length": """
        au moins # caractères, au moins # lettres, # caractères min*, moins de # caractères, minimum .. # caractères
    """,
    "expired": "session .. expiré*, page .. expiré*, jeton .. invalide",
    "error": """
        erreur .. survenue, erreur .. produite, erreur interne, erreur serveur, réessayer plus tard, indisponible$
    """,
    "throttle": "trop de requêtes",
    "challenge": "pas un robot, êtes .. humain, accès refusé, vérification de sécurité",
    "login_wall": """
        veuillez vous connecter, devez .. connecté*, devez vous connecter, connexion requise, connectez vous pour
    """,
    "terms": "accepte* .. conditions, ^j accepte",
    "aside": "commentaire*, panier, favoris",
    "span": "# à #, # au #",
    "of": "sur, de, parmi",
    "about": "environ, plus de, près de, au moins",
    "filler": "un, de",
    "total": "trouvé*, nombre de résultats, nombre de réponses, il y a",
    "found": "trouvé*, correspond*, au total",
    "counted": "résultat*, réponse*, enregistrement*, notice*, entrées, éléments, produits, lignes, annonces",
    "shown": "affichage, affiché*",
    "other_number": """
        page # sur #, page # de #, # .. par page, par page #, # suivant*, # précédent*, # seconde*, # jours, # ans,
        # commentaire*, # avis, panier .. #, # .. panier
    """,
    "cap": "# premi*, au maximum #, # .. maximum, limité* à #, jusqu à #, au plus #",
    "truncated": "seul* les # premi*, # premi* .. affiché*, tronqué*",
    "size": "contient #, recense #, recherche* parmi #, recherche* dans #",
    "include": "inclure, y compris",
    "only": "uniquement, seulement, exclure",
    "load": "charger",
    "partial": "contient",
    "vague": "trop large, trop général*, trop vague",
    "jump": "aller à, aller vers, sauter vers, accès rapide",
}
