"""The commonest words of Korean, Bulgarian, Ukrainian, Greek, Arabic, Persian and Hebrew."""

WORDS = {
    "search": "검색, 찾기, 조회, търси, търсене, пошук, знайти, шукати, αναζήτηση, بحث, ابحث, جستجو, חיפוש, חפש",
    "login": "로그인, увійти, دخول, الدخول",
    "next": "다음, наступн*, далі, следващ*, επόμεν*, التالي, بعدی, הבא",
    "previous": "이전, попередн*, السابق",
}
