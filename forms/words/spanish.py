"""Spanish."""

WORDS = {
    "search": """
        buscar, busca, busque, búsqueda*, buscador, encontrar, encuentra, filtrar, filtros, consultar, consulta$
    """,
    "keyword": "palabra* clave*",
    "show": "mostrar, ver, ^ir$, aplicar, listar",
    "submit": "^enviar$, ^aceptar$, continuar",
    "clear": "limpiar, restablecer, cancelar, cerrar, nueva búsqueda",
    "export": "exportar, descargar, imprimir",
    "login": """
        iniciar sesión, inicia sesión, cerrar sesión, ^entrar$, acceder, ^ingresar$, contraseña, identificarse,
        ^salir$
    """,
    "register": "registrar*, regístrate, crear .. cuenta, inscribir*, darse de alta",
    "subscribe": "suscrib*, suscripción, avísame, crear .. alerta",
    "order": "carrito, cesta, comprar, pagar, reservar, cantidad, donar, realizar pedido",
    "contact": """
        enviar mensaje, comentario, comentar, tu mensaje, su mensaje, contacto, contactar, responder, tu nombre,
        su nombre
    """,
    "edit": """
        guardar, eliminar, borrar, editar, modificar, añadir, agregar, crear, subir, publicar, votar, encuesta,
        confirmar
    """,
    "harmless": "modificar búsqueda, añadir filtro",
    "personal": "correo, teléfono",
    "any": "^todos, ^todas, ^todo, ^cualquier*, ^indiferente, ^ambos",
    "choose": "seleccion*, elige, elija, elegir, escoja",
    "sort": "ordenar, orden, ordenado*, ordenación",
    "sorted": "ascendente, descendente, relevancia, más reciente*",
    "page_size": "por página, número de resultados",
    "fixed": "columnas, formato de salida",
    "mode": """
        todas las palabras, alguna* .. palabras, cualquier palabra, frase exacta, contiene, empieza por, comienza por
    """,
    "scope": "buscar en$, buscar por$, ^en$, ^campo$",
    "field": "^título$, ^autor$, ^materia$, ^editorial$, texto completo",
    "broad": "todos los campos, cualquier campo, texto completo",
    "setting": "idioma, moneda",
    "required": "obligatorio, requerido",
    "optional": "opcional",
    "low": "desde, inicio, inicial, después, a partir",
    "high": "hasta, final, antes, ^y$",
    "least": "mínimo, mínima",
    "most": "máximo, máxima",
    "number": "año, precio, importe, edad, tamaño, peso, superficie, población",
    "date": "fecha*, periodo",
    "place": "ciudad, estación, aeropuerto, origen, destino",
    "advanced": "avanzada",
    "help": "ayuda, consejos",
    "catalogue": "catálogo, base de datos, directorio",
    "next": "siguiente*, ^sig$, próxima, próximo, próximos, entradas antiguas, más antigu*",
    "previous": "anterior*, primer*, últim*",
    "more": "ver más, cargar más, mostrar más, más resultados",
    "page": "página, resultados, ir",
    "empty": """
        no .. encontr*, no hay .. resultados, no hay registros, no hay datos, sin resultados, ningún resultado,
        ningún registro, ninguna coincidencia, no .. resultados
    """,
    "suggestion": "quisiste decir, quizás, recomendados, similares",
    "too_many": "demasiados resultados, demasiados registros, demasiadas coincidencias",
    "narrow": "refine su, acote, restrinja, afine",
    "refused": """
        demasiado cort*, no válid*, no es válid*, inválid*, introduzca, debe introducir, debe ingresar,
        debe seleccionar, debe tener, debe contener, es obligatorio
    """,
    "min_length": "al menos # caracteres, al menos # letras, mínimo .. # caracteres, menos de # caracteres",
    "expired": "sesión .. expirad*, sesión .. caducad*, sesión .. expiró",
    "error": """
        producido un error, ocurrido un error, ocurrió un error, error interno, error del servidor,
        inténtelo .. más tarde
    """,
    "throttle": "demasiadas solicitudes, demasiadas peticiones",
    "challenge": "no soy un robot, eres humano, acceso denegado, código de verificación",
    "login_wall": "debe* iniciar sesión, inicie sesión para, inicia sesión para",
    "terms": "acept* .. términos, acept* .. condiciones, ^acepto",
    "aside": "comentario*, carrito, favoritos",
    "span": "# al #",
    "of": "de",
    "about": "aproximadamente, cerca de, más de, unos, alrededor de",
    "filler": "un, de",
    "total": "encontr*, hay, número de resultados",
    "found": "encontrad*, coinciden, en total",
    "counted": "resultado*, registro*, coincidencia*, elementos, documentos, productos, artículos, filas",
    "shown": "mostrando, muestran, mostrados",
    "other_number": """
        página #, página # de #, página # / #, # páginas, # .. por página, por página #, siguientes #, # siguientes,
        # segundo*, # días, # años, # comentario*, carrito .. #, # mil, # millones
    """,
    "cap": "primeros #, # primeros, primeras #, máximo de #, máximo #, hasta #, limitad* a #",
    "truncated": "solo .. primer*, muestran los primeros, mostrando los primeros",
    "size": "contiene #, busca* entre #, busque entre #",
    "include": "incluir",
    "only": "solo, solamente",
    "load": "cargar",
    "partial": "contiene",
    "vague": "demasiado amplia, demasiado general, más específic*",
    "jump": "^ir a$, saltar a",
}
