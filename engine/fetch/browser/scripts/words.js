// Conventions of the web, and its wording in each language.

const WORDS = {
  search: /^(search|find|go|filter|apply|look ?up|query|show results)\b|^(搜\s*索|查\s*询|查\s*詢|检\s*索|檢\s*索|搜\s*尋|查\s*找|筛\s*选|篩\s*選|搜一下)/i,
  searchIcon: /search|magnif|sousuo|chaxun/i,
  notSearch: /save|delete|remove|clear|reset|alert|subscribe|advanced|now|保存|删除|刪除|清|重置|订阅|訂閱|高级|進階/i,
  cookies: /cookie|consent|gdpr|tracking|隐私|隱私/i,
  reject: /reject|decline|refuse|deny|disagree|do not (accept|agree|consent)|(necessary|essential|required).* only|only .*(necessary|essential|required)|(use|accept) (necessary|essential)|without (accepting|agreeing)|no,? thanks|拒绝|拒絕|不同意|[仅僅只].*必[要需]|ablehnen|refuser|rechazar/i,
  rejectCookies: /(reject|decline|refuse|deny) .*(all|cookies|optional)|(necessary|essential|required).* only|only .*(necessary|essential|required)|^reject$|全部拒[绝絕]|拒[绝絕]全部|[仅僅只].*必[要需]/i,
  terms: /\bterms\b|conditions|disclaimer|agreement|[条條]款|[协協][议議]|[声聲]明|[须須]知/i,
  bindsToTerms: /(agree|accept)[^.]{0,80}(\bterms\b|conditions|disclaimer|agreement)|\bterms\b[^.]{0,80}(agree|accept)|(同意|接受)[^。]{0,30}([条條]款|[协協][议議]|[声聲]明|[须須]知)/i,
  agrees: /agree|accept|同意|接受/i,
  close: /^([x×✕✖]|close\b.*|dismiss.*|not now|(maybe )?later|skip|no,? thanks|got it|关\s*闭|關\s*閉|我?知道了|跳过|稍后.*)$/i,
  accept: /^(ok(ay)?|(i )?(accept|agree|allow|understand)\b.*|同意|接受.*|允许.*|确定)$/i,
  clear: /clear|remove|deselect|close|清除|清空/i,
  busyText: /^(loading|searching|please wait|processing|正在(加载|載入|搜索|查询|查詢)|加载中|載入中|搜索中|查询中|请稍[候后等]).{0,20}$/i,
  busyClass: /(^|[\s_-])(loading|spinner|loader|skeleton|spinning)($|[\s_-])/i,
  menuClass: /select|dropdown|drop-down|combo|chosen|choices/i,
  optionClass: /option|item|result|choice/i,
  dateHint: /(?<!up|vali|candi|man|accommo)date|calendar|picker|pickr|yyyy|日期|时间|時間/i,
  earlier: /prev|back|上个?一?月|上個月|^[<‹«]$/i,
  later: /next|forward|下个?一?月|下個月|^[>›»]$/i,
  year: /year|super|年/i,
};
