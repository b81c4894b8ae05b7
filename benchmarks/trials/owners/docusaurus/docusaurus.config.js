export default {
  title: '江州名胜志',
  url: 'https://example.org',
  baseUrl: '/',
  trailingSlash: true,
  i18n: { defaultLocale: 'zh-Hans', locales: ['zh-Hans'] },
  presets: [['classic', { docs: { routeBasePath: '/' }, blog: false }]],
  themes: [
    [
      '@easyops-cn/docusaurus-search-local',
      { hashed: true, language: ['en', 'zh'], docsRouteBasePath: '/', indexBlog: false }
    ]
  ],
  themeConfig: {
    navbar: { title: '江州名胜志', items: [{ to: '/', label: '名胜', position: 'left' }] },
    footer: { style: 'dark', copyright: '江州市地方志办公室' }
  }
}
