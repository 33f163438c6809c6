# Support replies in the language of their evidence. Model-labelled, and never fitted on.
- language: de
  context: Das Monatsticket kostet 58,00 € und gilt in allen Bussen und Straßenbahnen. Fahrräder dürfen erst nach 9 Uhr mitgenommen werden. Kinder unter sechs Jahren fahren kostenlos. Das Ticket ist nicht übertragbar. Ab dem 01.07.2025 steigt der Preis um 4 €.
  supported:
    - Hallo und danke für Ihre Nachricht! Mit dem Monatsticket für 58 Euro können Sie alle Busse und Straßenbahnen nutzen. Gute Fahrt!
    - Ab dem 1. Juli zahlen Sie 62 €.
    - Leider können Sie das Ticket nicht an andere weitergeben. Darf ich Ihnen sonst noch weiterhelfen?
    - Für Kinder unter 6 Jahren brauchen Sie nichts zu bezahlen. Ihr Rad können Sie ab 9 Uhr mitnehmen.
    - Einen Augenblick bitte, ich sehe mir Ihr Konto an.
  unsupported:
    - Gerne! Das Ticket ist übertragbar.
    - Kinder unter zwölf Jahren fahren kostenlos.
    - Das Ticket gilt in allen Bussen. Auch Taxifahrten in der Nacht sind enthalten.
- language: fr
  context: Le loyer est de 1 080 € par mois, charges comprises. Il doit être payé avant le 5 de chaque mois. Le préavis de départ est de trois mois. Les animaux sont acceptés, mais la sous-location est interdite. L'état des lieux aura lieu le 2 septembre 2025.
  supported:
    - Bonjour Madame, le loyer s'élève à 1080 euros par mois et inclut les charges. N'hésitez pas si vous avez d'autres questions.
    - Vous pouvez tout à fait emménager avec un animal. En revanche, vous n'avez pas le droit de sous-louer.
    - Il faut nous prévenir 3 mois avant votre départ. Souhaitez-vous un modèle de lettre ?
    - L'état des lieux est fixé au 02/09/2025. Cordialement.
    - Je comprends tout à fait. Je transmets votre demande à un collègue.
  unsupported:
    - La sous-location est autorisée. Bonne journée !
    - Le préavis de départ est de six mois.
    - Le loyer est de 1 080 € par mois. Une place de parking vous est réservée.
- language: es
  context: El curso empieza el 6 de octubre de 2025 y dura doce semanas. La matrícula cuesta 1.450 € y puede pagarse en dos plazos. Las clases son en línea y quedan grabadas. Para obtener el certificado hay que aprobar el examen final. No se exige experiencia previa.
  supported:
    - ¡Hola! Gracias por su interés. El curso comienza el 06/10/2025 y tiene una duración de 12 semanas. ¿Le reservo una plaza?
    - El precio es de 1450 euros. Si lo prefiere, puede dividirlo en dos pagos.
    - No se preocupe, no necesita tener experiencia. Además, las clases se graban.
    - Recibirá el certificado si supera el examen final. Quedo a su disposición.
    - Lo siento, no dispongo de datos sobre becas.
  unsupported:
    - Las clases son presenciales.
    - La matrícula cuesta 1.540 €. ¡Le esperamos!
    - El curso dura doce semanas. Al terminar le garantizamos un empleo.
- language: it
  context: Il noleggio della bicicletta costa 18 € al giorno, casco incluso. È richiesta una cauzione di 100 €. La bici va riconsegnata entro le 19:30 nello stesso negozio. In caso di pioggia la prenotazione può essere spostata gratuitamente. Non noleggiamo a minorenni.
  supported:
    - Buonasera! Una bici costa 18 euro al giorno e il casco è compreso nel prezzo. Per quale data desidera prenotare?
    - Per 3 giorni spenderebbe 54 € in tutto.
    - Se piove può cambiare la data senza pagare nulla. Spero di esserle stato utile.
    - Le chiediamo di riportare la bici nel medesimo negozio entro le 19.30.
    - La ringrazio per la pazienza, verifico subito la disponibilità.
  unsupported:
    - Può riconsegnare la bici in qualsiasi altro negozio.
    - È richiesta una cauzione di 150 €.
    - Il casco è incluso. Offriamo anche una visita guidata del centro storico.
- language: nl
  context: Grofvuil wordt op dinsdag opgehaald, maar alleen op afspraak. De eerste afspraak per jaar is gratis, daarna kost het € 42,50. Zet het afval voor 7.30 uur aan de straat. Verf en batterijen worden niet meegenomen. Die kunt u inleveren bij de milieustraat.
  supported:
    - Goedemiddag! We halen grofvuil op dinsdag op. U moet daarvoor wel eerst een afspraak maken. Wilt u dat ik die voor u inplan?
    - De eerste keer in het jaar betaalt u niets. Elke volgende keer kost 42,50 euro.
    - Verf nemen we helaas niet mee. Daarvoor kunt u terecht bij de milieustraat. Met vriendelijke groet.
    - Zorg dat alles voor 07:30 buiten staat.
    - Bedankt voor uw melding. Wat is uw postcode?
  unsupported:
    - Grofvuil wordt op vrijdag opgehaald.
    - Batterijen worden gewoon meegenomen. Fijne dag!
    - Een tweede afspraak kost € 24,50.
- language: pl
  context: Bilet normalny do muzeum kosztuje 32 zł, a ulgowy 16 zł. W środy wstęp jest bezpłatny. Muzeum jest nieczynne w poniedziałki. Plecaki trzeba zostawić w szatni. Wystawa czasowa potrwa do 30 listopada 2025 r.
  supported:
    - Dzień dobry! Za bilet normalny zapłaci Pani 32 złote. W środę można wejść za darmo. Serdecznie zapraszamy!
    - Bilet normalny i ulgowy to razem 48 zł.
    - Niestety w poniedziałek muzeum jest zamknięte. Czy pasuje Pani inny dzień?
    - Wystawę czasową można oglądać do 30.11.2025.
    - Dziękuję za cierpliwość, już sprawdzam dostępne terminy.
  unsupported:
    - Z plecakiem można wejść na sale wystawowe.
    - Bilet normalny kosztuje 23 zł.
    - W środy wstęp jest bezpłatny. Na dachu działa kawiarnia z widokiem na rzekę.
- language: pt
  context: A fatura de março é de 84,20 € e vence a 20 de abril de 2025. O pagamento pode ser feito por débito direto ou multibanco. A leitura do contador deve ser enviada até ao dia 25. Após trinta dias de atraso, o fornecimento pode ser suspenso. A mudança de titular não tem custos.
  supported:
    - Boa tarde! A sua fatura de março tem o valor de 84,20 euros. Pode pagá-la até 20/04/2025. Posso ajudar em mais alguma coisa?
    - Alterar o titular é gratuito. Quer que trate disso agora?
    - Se o atraso passar de 30 dias, o fornecimento poderá ser cortado.
    - Aceitamos multibanco e débito direto. Obrigado pelo seu contacto.
    - Lamento o incómodo. Pode indicar-me o seu número de cliente?
  unsupported:
    - A mudança de titular é paga.
    - A fatura vence a 20 de maio de 2025.
    - Pode pagar por multibanco. Os reformados têm direito a um desconto.
- language: ru
  context: Абонемент в бассейн стоит 4 500 рублей в месяц. Для посещения нужна справка от врача. Сеанс длится сорок пять минут. Дети до семи лет допускаются только со взрослыми. С 1 по 14 августа бассейн закрыт на ремонт.
  supported:
    - Здравствуйте! Месячный абонемент обойдётся в 4500 ₽. Не забудьте взять медицинскую справку. Будем рады вас видеть!
    - Один сеанс продолжается 45 минут. Записать вас?
    - К сожалению, с 1 по 14 августа бассейн не работает из-за ремонта.
    - Ребёнок младше 7 лет может прийти только в сопровождении взрослого.
    - Благодарю за ожидание. Подскажите, какой день вам удобен?
  unsupported:
    - Справка от врача не нужна. Ждём вас!
    - Абонемент стоит 5 400 рублей в месяц.
    - Сеанс длится сорок пять минут. Полотенце и шапочку выдают на входе.
- language: zh
  context: 这款净水器售价2,399元，保修期为三年。滤芯每六个月需要更换一次，滤芯不在保修范围内。安装免费，师傅会在下单后48小时内上门。本产品只能接冷水。
  supported:
    - 亲，您好！这款净水器的价格是2399元，可以免费安装。需要我帮您下单吗？
    - 整机保修3年，但是滤芯不保修。感谢您的理解。
    - 建议您每6个月换一次滤芯。
    - 下单后两天内会有师傅上门安装。祝您生活愉快！
    - 很抱歉，我暂时没有查到关于发票的信息。
  unsupported:
    - 本产品也可以接热水。
    - 保修期为五年。
    - 安装免费。现在购买还赠送一台电水壶。
- language: ja
  context: 月額料金は1,980円で、初月は無料です。解約はマイページからいつでも手続きできます。同時に視聴できるのは二台までです。ダウンロードした作品は三十日間保存されます。海外からは利用できません。
  supported:
    - いつもご利用ありがとうございます。料金は月々1980円ですが、最初の月は無料でお使いいただけます。ほかにご不明な点はございますか。
    - 解約をご希望の場合は、マイページからお手続きください。
    - 申し訳ございませんが、海外ではご利用いただけません。何卒ご了承ください。
    - 2台まで同時にご覧いただけます。ダウンロードした作品の保存期間は30日です。
    - かしこまりました。担当者におつなぎいたします。
  unsupported:
    - 海外からも利用できます。
    - 月額料金は1,890円です。
    - 初月は無料です。学生の方は半額になります。
- language: ar
  context: سعر الغرفة ٣٥٠ درهماً لليلة ويشمل الإفطار. يبدأ تسجيل الدخول في الساعة الثانية ظهراً. الإلغاء مجاني قبل الوصول بثلاثة أيام. موقف السيارات متاح للنزلاء دون رسوم. التدخين ممنوع في جميع الغرف.
  supported:
    - مرحباً بكم! تكلفة الليلة 350 درهماً مع وجبة الإفطار. هل ترغبون في إتمام الحجز؟
    - يمكنكم ركن السيارة مجاناً. نتطلع إلى استقبالكم.
    - نعتذر، لا يُسمح بالتدخين داخل الغرف.
    - يمكنكم الإلغاء دون رسوم قبل 3 أيام من الوصول.
    - لحظة من فضلك، سأراجع الحجز.
  unsupported:
    - السعر لا يشمل الإفطار.
    - سعر الغرفة ٥٣٠ درهماً لليلة.
    - موقف السيارات متاح للنزلاء. ويوجد مسبح على السطح.
- language: hi
  context: बचत खाते में कम से कम ₹1,000 रखना ज़रूरी है। एक दिन में अधिकतम ₹1,00,000 भेजे जा सकते हैं। चेकबुक सात दिन में डाक से आती है। बैंक कभी भी फ़ोन पर पासवर्ड नहीं माँगता। शाखा रविवार को बंद रहती है।
  supported:
    - नमस्कार! आपको अपने बचत खाते में न्यूनतम 1000 रुपये रखने होंगे। हमसे संपर्क करने के लिए धन्यवाद।
    - आप रोज़ 1 लाख रुपये तक भेज सकते हैं।
    - चेकबुक 7 दिनों में डाक से पहुँच जाएगी। क्या मैं अनुरोध दर्ज कर दूँ?
    - रविवार को शाखा नहीं खुलती।
    - मैं आपकी परेशानी समझता हूँ। कृपया थोड़ा इंतज़ार कीजिए।
  unsupported:
    - शाखा रविवार को खुली रहती है।
    - खाते में कम से कम ₹5,000 रखना ज़रूरी है।
    - चेकबुक डाक से आती है। हर खाते के साथ मुफ़्त बीमा मिलता है।
