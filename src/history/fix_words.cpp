#include "history/fix_words.h"

#include "history/commit_message.h"

namespace dejabug::fix_words {

// Patterns match bytes and know only ASCII letters, so words of other scripts go by their stems.
const Pattern& fix() {
  static const Pattern pattern(
      R"((?i)(\b(?:(?:bug|hot|re-?)?fix(?:e[sd]|ing)?|bug(?:s|gy)?|regressions?)\b|🐛|🐞|🚑|🩹|🔒|:(?:ambulance|adhesive_bandage|lock):|)"
      R"(修复|修復|修正|修補|解决|解決|缺陷|漏洞|不具合|バグ|直す|直し|버그|고침|고친|해결|(?:오류|에러|문제) ?수정|)"
      R"((?:И|и)справ|(?:В|в)иправ|(?:П|п)о(?:чин|фикс)|(?:У|у)стран|(?:^| )(?:Фикс|фикс|Баг|баг|бага|баги)(?:[ :.,]|$)|)"
      R"(\b(?:behoben|beheb\w+|fehlerbehebung|korrigier\w+|korrektur|reparier\w+|gefixt|opgelost|verholpen|hersteld|)"
      R"(corrig\w*|correg\w+|correcci(?:o|ó)n|correção|correzione|corrett[oaie]\b|correctif|correction d[eu']|répar\w*|arregl\w+|solucion\w+|consert\w+|risolt\w+|)"
      R"(napraw\w*|popraw\w*|oprav\w+|düzelt|perbaik\w+|fixa[rdt]\w*|rätta|sửa lỗi)))");
  return pattern;
}

const Pattern& symptom() {
  static const Pattern pattern(
      R"((\b(?:NPEs?|OOM|OOB|UAF|AIOOBE|CCE|XSS|CSRF|(?:Re)?D[oO]S attack|ReDoS|[A-Z]\w+(?:Exception|Error))\b|(?i:\b(?:null ?pointer|(?:null|nil)[ -](?:deref\w*|check)|crash\w*|seg\w*fault\w*|panic\w*|leak\w*|)"
      R"(races?|racy|deadlock\w*|hangs?|hanging|stuck|(?:over|under)(?:flow|run|read)\w*|infinite|endless|indefinitely|forever|corrupt\w*|incorrect\w*|wrong\w*|broken?|breaks|)"
      R"(fail(?:s|ed|ing|ure)?|off[- ]by[- ]one|out[- ]of[- ]bounds|use[- ]after[- ]free|double[- ]free|uninitiali[sz]ed|vulnerab\w+|inconsisten\w+|)"
      R"(erroneous\w*|spurious\w*|mistake\w*|accident\w*ly|accidental|inadvertent\w*|unintend\w+|premature\w*|improper\w*|correctly|properly|consistently|thread[- ]?safe\w*|lost|loses|forg[oe]t\w*|)"
      R"((?:division|divide) by zero|data loss|undefined behaviou?r|(?:does|do|did)(?: not|n'?t) work|not working|absturz|plantage|fehler)\b|)"
      R"(崩溃|崩潰|闪退|错误|錯誤|泄漏|死锁|クラッシュ|落ちる|크래시|(?:О|о)шибк|(?:П|п)адени|(?:У|у)течк|(?:П|п)омилк|błąd|błęd|awari)))");
  return pattern;
}

const Pattern& complaint() {
  static const Pattern pattern(
      R"((?i)\b((?:do|did|is|are|was|can|could|would|wo|ca|should|will|may)(?: ?not|n'?t)|never|should|must|unable|invalid|missing|bad|)"
      R"(ignor(?:es|ed)|throws?|thrown|caus(?:es?|ed|ing)|leads? to|problems?|prevent\w*|correct(?:ed|s)?|)"
      R"(guard|protect|unexpected\w*|even (?:if|when)|twice|negative|too (?:many|large|long|early|late))\b)");
  return pattern;
}

const Pattern& misbehaviour() {
  static const Pattern pattern(
      R"((?i)\b(does(?: not|n'?t)|ensure[sd]?|make sure|^correct(?:ed|s)?|times out|mishandl\w+|inappropriate\w*)\b)");
  return pattern;
}

const Pattern& faint_hint() {
  static const Pattern pattern(
      R"((?i)\b(not|avoid\w*|errors?|exceptions?|handl(?:e|es|ed|ing)|rejects?|always|when|if|empty|null)\b)");
  return pattern;
}

const Pattern& story() {
  static const Pattern pattern(
      R"((?i)\b((?:c(?:an|ould)|may|might|would)\s+(?:\w+\s+)?(?:cause|lead|result|happen|end\s+up|trigger)|(?:this|which|that)\s+(?:cause[sd]|led|leads|resulted)|causing|)"
      R"((?:edge|corner)[\s-]case|overlook\w*|oversight|omission|(?:is|was|were|are)\s+missing|(?:to\s+)?reproduce|turns\s+out)\b)");
  return pattern;
}

const Pattern& feature() {
  static const Pattern pattern(
      subject_lead() +
      R"((add(?:s|ed|ing)?|support\w*|implement\w*|introduc\w+|new|provide|enable|allow|ability|feature|initial|start(?:ed)?|working on|tuned?|expos\w+|extend\w*|)"
      R"(improve\w*|enhance\w*|optimi[sz]\w+|speed\w*|reduce|upgrade|update\w*|bump|release|prepare|port|import)\b)");
  return pattern;
}

const Pattern& chore() {
  static const Pattern pattern(
      R"((?i)(\b(?:typos?|spelling|javadocs?|whitespace|checkstyle|pmd|findbugs|spotbugs|clippy|rubocop|lint|warnings?|)"
      R"(perf|performance|faster|help (?:message|text)|man ?pages?|(?:no|n't) need|improvements?|flake?y|should (?:log|print|support|have)|unused|unnecessar\w+|redundant|dead code|tippfehler|coquille)\b|错别字|拼写|注释|文档|誤字|タイポ|コメント|오타|опечатк|комментари|literówk))");
  return pattern;
}

const Pattern& other_label() {
  static const Pattern pattern(
      R"((?i)^((?:feat|feature|refactor|docs?|style|tests?|chore|perf|build|ci|revert|types|deps|wip)(?:\([^)]*\))?!?:|(?:fixup|squash)!|(?-i:Revert) "|)"
      R"(fix\((?:docs?|tests?|ci|build|lint|style|typos?|types?|typings?|deps)\)|✨|♻|🎨|⚡|📝|✅|🚨|💚|✏|🏷|⬆|🚧|)"
      R"(:(?:sparkles|recycle|art|zap|memo|white_check_mark|rotating_light|green_heart|pencil2|label|arrow_up|construction):))");
  return pattern;
}

}  // namespace dejabug::fix_words
