"""The phrases of an abstention in twelve languages other than English, for clauses in lower case.

They serve the checks that load no model. Each names the speaker or the documents, so that "we give no information to
others" stays a claim.
"""

import re

_CANNOT_TELL = (
    # German
    r"\b(?:ich weiß|weiß ich)(?: \w+){0,3} nicht\b|\b(?:ich|mir)\b.{0,60}\bkeine(?: \w+)? (?:informationen|angaben?)\b"
    r"|\bich\b.{0,60}\b(?:nichts?|kein\w*)\b.{0,60}\b(?:finden|gefunden|sagen|beantworten)\b"
    r"|\b(?:dokument|unterlagen|handb[uü]ch|quelle|kontext)\w*\b.{0,60}\b(?:nichts|keine \w*(?:information|angabe)"
    r"|nicht (?:hervor|erwähnt|angegeben))",
    # Dutch
    r"\b(?:ik weet|weet ik)(?: \w+){0,3} niet\b"
    r"|\bik\b.{0,60}\b(?:geen informatie|(?:niets?|geen)\b.{0,60}\b(?:vinden|gevonden))\b"
    r"|\b(?:document|handleiding|bron)\w*\b.{0,60}\b(?:niets|geen informatie|niet vermeld)\b",
    # French
    r"\bje n(?:e |')(?:sais|trouve|ai (?:\w+ment )?(?:(?:pas|rien) (?:pu )?trouv\w+|trouvé aucun)|peux pas répondre"
    r"|(?:ai|dispose)(?: \w+)? (?:pas|d'aucune|aucune) (?:\w+[ '])?information)"
    r"|\b(?:document|manuel|texte|contexte|source)\w*(?: \w+){0,2} n(?:e |')(?:\w+ )?"
    r"(?:précis|mentionn|indiqu|contien|di[st])",
    # Spanish
    r"\bno (?:lo )?sé\b|\bno (?:encuentro|encontré|he (?:podido )?encontra\w+|pude encontrar|puedo responder"
    r"|(?:tengo|dispongo de)(?: \w+)? (?:información|datos))\b"
    r"|\b(?:document|manual|texto|contexto|fuente)\w*(?: \w+){0,2} no (?:lo )?(?:mencion|indic|especific|contien|dice)",
    # Portuguese
    r"\bnão (?:sei|encontr(?:ei|o)|consegui encontrar|posso responder|tenho(?: \w+)? (?:informaç\w+|dados))\b"
    r"|\b(?:document|manua|texto|contexto|fonte)\w*(?: \w+){0,2} não (?:mencion|indic|especific|cont[éê]m|diz)",
    # Italian
    r"\bnon (?:lo so|trovo|ho trovato|(?:riesco|sono riuscit\w) a trovare|posso rispondere|ho informazioni)\b"
    r"|\b(?:document|manual|testo|contesto|font)\w*(?: \w+){0,2} non (?:lo )?(?:menzion|indic|specific|cont[ie]|dic)",
    # Polish
    r"\bnie (?:wiem|znalazł[ae]m|(?:udało mi się|mogę) znaleźć|(?:mam|posiadam)(?: \w+)? (?:informacji|danych))\b"
    r"|\b(?:dokument|instrukcj|źródł)\w*\b.{0,60}\b(?:nie (?:ma|zawiera\w*)|brak)(?: \w+)? informacji",
    # Russian
    r"\bне (?:знаю|наш[её]л|нашла|(?:удалось|смог\w*|могу) (?:найти|ответить))\b"
    r"|\bу меня нет(?: \w+)? (?:информации|данных)"
    r"|\b(?:документ|руководств|материал|источник|контекст)\w*\b.{0,60}\b(?:нет(?: \w+)? (?:информации|сведений|данных)"
    r"|не (?:сказано|указан|упомина))",
    # Arabic
    r"\b(?:لا (?:أعرف|أعلم)|لم (?:أجد|أعثر|أتمكن من)|(?:ليست?|لا (?:تتوفر|توجد)) لدي"
    r"|لا [تي](?:ذكر|حتوي) (?:المستند|الوثائق|المصادر|الدليل))",
    # Hindi
    r"मुझे.{0,60}(?:नहीं पता|पता नहीं|नहीं मिल[ाी])|(?:मेरे पास|दस्तावेज).{0,60}(?:जानकारी|उल्लेख).{0,60}नहीं",
    # Chinese
    r"我.{0,6}(?:不知道|不清楚|(?:没有?|未能?|无法)(?:找到|查到|回答|确定))"
    r"|(?:文档|文件|资料|手册|上下文).{0,4}(?:没有?|未)(?:提到|提及|说明|找到|相关|关于|有关)",
    # Japanese
    r"(?:わ|分)かりません|見つかりませんでした|見当たりません|お答えできません"
    r"|(?:記載|情報)[はがも]?(?:ありません|ございません|されていません)",
)
CANNOT_TELL = re.compile("|".join(_CANNOT_TELL))
# Apologies, greetings and thanks.
COURTESY = re.compile(
    r"(?:(?:entschuldigung|(?:es |das )?tut mir leid|(?:het )?spijt me|(?:je suis )?désolée?|lo siento|desculpe"
    r"|sinto muito|mi dispiace|przepraszam|przykro mi|извините|простите|к сожалению|عذرا\S?|آسف|क्षमा करें|माफ\S? कीजिए"
    r"|(?:很|非常)?抱歉|对不起|すみません|申し訳(?:あり|ござい)ません|恐れ入ります"
    r"|hallo|guten tag|gerne?|bonjour|hola|olá|buongiorno|dzień dobry|здравствуйте|добрый день|مرحبا\S?|नमस्ते|您好"
    r"|こんにちは)\W*+){1,4}$"
    r"|(?:(?:vielen )?danke? für|bedankt voor|merci (?:de|pour) votre|gracias por|obrigad[oa] pel|grazie per"
    r"|dziękuję za|спасибо за|感谢您)[^,:，]*$"
)
# Sending the reader elsewhere, or asking them something.
REFERRAL = re.compile(
    r"wenden sie sich|contact op|contacte[rz]?\b|consulte\b|entre em contato|contatt[ia]|skontakt|o kontakt|обратит"
    r"|التواصل مع|الاتصال ب|संपर्क कर|(?:请|建议您?)(?:联系|咨询)|お問い合わせください"
    r"|[？؟]$|^¿|^(?:kann|können|kan|kunt|puis|pouvez|pourriez|posso|pode|può|czy|мо[гж]|क्या).*\?$"
)
# Where a clause turns to a claim or a guess.
TURN = (
    r",? (?:aber|jedoch|maar|mais|pero|porém|però|jednak|но|однако|و?لكن|लेकिन|wahrscheinlich|vermutlich|waarschijnlijk"
    r"|probablemente?|probabilmente|provavelmente|prawdopodobnie|вероятно|наверное|ربما|शायद) |, (?:ma|mas|ale) "
    r"|[，,](?:但是?|不过|可能|大概|应该)|(?:が|けど)、|おそらく"
)
