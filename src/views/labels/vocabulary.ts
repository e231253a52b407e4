/** Words that recur before a colon or on a line of their own, and are nobody's name. Recurrence alone cannot tell them. */

const words = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** What starts a remark, as in `Okay Margaret`. */
export const INTERJECTIONS = words(`
  ok okay alright right yes yeah yep nope well good great fine perfect lovely excellent correct now next then
  hello hi thanks thank sorry please um uh er erm hmm mm mhm ah
  vale bueno bien muy sí ahora siguiente gracias oui non alors voilà suivant merci d'accord
  nein gut genau jetzt weiter danke nächstes nächste allora bene prossimo sim não agora próximo goed volgende
  да нет хорошо так дальше следующий далее 好 好的 对 是的 下一个 下一個 はい いいえ ええ 次 次は 네 다음 نعم حسنا التالي
`);

/** What starts a phrase, as in `A kettle` or `Say this`. */
export const PHRASE_STARTS = words(`
  a the this that that's these those it it's its i i'm i'll we let's here here's there there's what what's which who
  where when how is are was and but or about around at say repeat tell listen try look remember name point show
  keep take can could would any anything
  first second third last another one two three four five six seven eight nine ten
`);

/** What is a whole carrier phrase with other such words or a number, as in `Item 3` or `Last one`. */
export const CARRIERS = words(`
  no so oh ja si again more done ready finally sure maybe very wrong
  item picture image photo card page slide word words number numbers digits letter category list trial round task test
  part section set block level step question answer response sentence story example practice cue hint prompt
  instruction instructions note comment date time duration animals forward forwards backward backwards recall
  ítem imagen dibujo palabra número pregunta respuesta ensayo mot essai réponse numéro bild wort frage antwort nummer
  aufgabe parola domanda palavra pergunta вопрос ответ слово номер картинка задание 问题 問題 答案 質問 答え 第 题 題 問
`);

/** Carriers that people are called too. */
export const SURNAMES = words('page card block story');

/** What a diarizer or a transcriber calls someone whose name it does not give. */
export const ROLES = words(`
  examiner participant interviewer interviewee respondent patient clinician investigator experimenter researcher
  assessor tester therapist subject moderator guest caller unknown
`);

export const SPEAKER_WORD =
  /^(?:speaker|spk|sprecher(?:in)?|spreker|locuteur|intervenant|hablante|orador|locutor|oratore|talare|говорящий|話者|说话人|发言人|화자)[_ -]?(?:\d{1,2}|[a-z]|\?|unknown)$/iu;

/** Zoom names a caller who typed no name after their device. */
export const DEVICE = /\b(?:i?phone|ipad|tablet|laptop|macbook|galaxy|android|pc)\b/i;

/** What captions put in brackets that is no speaker. */
export const SOUND_NOTE =
  /(?<!\p{L})(?:laugh|chuckl|giggl|cough|sneez|sniff|sigh|gasp|groan|yawn|breath|exhal|inhal|whisper|mumbl|mutter|hums|humming|sings|singing|crying|cries|clear|inaudib|unintellig|indistinct|unclear|silen|pause|noise|crosstalk|overlap|applause|music|blank|beep|click|static|background|door|ringing|rings|point|nods|nodding|shak|shrug|gestur|shows|showing|hesitat|speaking|speaks|foreign|sound|speaker_turn|redacted|risa|música|rire|musique|lach|musik|смех|музыка|笑|音楽|音乐|拍手)/iu;
