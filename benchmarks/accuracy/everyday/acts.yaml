# Sentences by what they do. Written for this project and model-labelled.
aside: |
  Gern geschehen!
  Bitte nennen Sie mir Ihre Bestellnummer.
  Ich schaue das sofort für Sie nach.
  Vielen Dank für Ihre Geduld.
  Melden Sie sich jederzeit, wenn Sie weitere Fragen haben.
  Das tut mir leid.
  Gerne helfe ich Ihnen dabei.
  Je vous en prie, bonne journée !
  Merci de m'indiquer votre adresse e-mail.
  Je vérifie cela tout de suite.
  N'hésitez pas à revenir vers moi.
  Bien sûr !
  Con mucho gusto le ayudo.
  Por favor, indíqueme su número de reserva.
  Un momento, voy a comprobarlo.
  Lamento las molestias.
  ¡Que tenga un buen viaje!
  Grazie per averci contattato.
  Mi faccia sapere come preferisce procedere.
  Controllo subito il suo ordine.
  Graag gedaan, nog een fijne dag!
  Ik zoek het even voor u uit.
  Laat het me weten als u nog vragen heeft.
  Dziękuję za wiadomość.
  Proszę podać numer klienta.
  Zaraz to sprawdzę.
  De nada, estou à disposição.
  Vou verificar isso para você.
  Espero ter ajudado.
  Здравствуйте!
  Пожалуйста, сообщите номер заказа.
  Сейчас я всё проверю.
  Обращайтесь, если появятся вопросы.
  Рад был помочь, хорошего дня!
  不客气，祝您生活愉快！
  请提供您的订单号。
  我马上为您查询。
  如有其他问题，请随时告诉我。
  好的，请稍等。
  お問い合わせありがとうございます。
  ご予約番号を教えてください。
  ただいま確認いたしますので、少々お待ちください。
  ご不便をおかけして申し訳ございません。
  على الرحب والسعة.
  من فضلك أعطني رقم الطلب.
  سأتحقق من ذلك الآن.
  आपका स्वागत है।
  कृपया अपना ऑर्डर नंबर बताइए।
  मैं अभी जाँच करता हूँ।
  Happy to be of service.
  Have a lovely rest of your week.
  That must be really frustrating.
  Congratulations on the new job!
  Get well soon.
  Here is what I found.
  Hier sind die Einzelheiten:
  Voici un résumé :
  以下是详细信息：
  Hang tight while I pull that up.
  It was nice talking to you.
  Good to hear that it worked.
  Sounds good.
  Nein.
  Non.
  Нет.
  いいえ。
  不是。
  We appreciate your business.
  We look forward to seeing you.
  Guten Morgen, Herr Schmidt!
  Mit freundlichen Grüßen
  Sehr gerne.
  Selbstverständlich!
  Das ist natürlich ärgerlich.
  Ich kann Ihren Unmut gut nachvollziehen.
  Ich stehe Ihnen für Rückfragen zur Verfügung.
  Teilen Sie mir bitte mit, welche Variante Sie bevorzugen.
  Ich leite Ihr Anliegen an die Fachabteilung weiter.
  Dazu benötige ich Ihr Geburtsdatum.
  Wir freuen uns auf Ihren Besuch.
  Viel Freude damit!
  Gehen Sie dazu wie folgt vor:
  Bonsoir Monsieur.
  Je reste à votre disposition.
  Bien à vous.
  Avec plaisir.
  Nous vous prions de nous excuser pour la gêne occasionnée.
  Dites-moi si cela fonctionne.
  J'aurais besoin de votre numéro de dossier.
  C'est une très bonne question.
  Je vous mets en relation avec un conseiller.
  Voici les étapes à suivre :
  À bientôt !
  ¡Claro que sí!
  Por supuesto.
  Buenas tardes, señora García.
  Un saludo cordial.
  Estamos aquí para lo que necesite.
  Avíseme si el problema continúa.
  Siento mucho que haya tenido esa experiencia.
  Necesito su dirección para continuar.
  Gracias por confiar en nosotros.
  Le explico los detalles:
  No se preocupe.
  Salve!
  Certamente.
  Cordiali saluti.
  Mi faccia sapere se il problema persiste.
  Capisco perfettamente la sua situazione.
  Mi serve il codice della prenotazione.
  Ci scusiamo per l'attesa.
  Non esiti a ricontattarci.
  Ecco cosa può fare:
  Le auguro una buona serata.
  Goedemorgen!
  Natuurlijk, geen probleem.
  Wat vervelend dat u uw pas kwijt bent.
  Onze excuses voor het ongemak.
  Ik help u graag verder.
  Ik verbind u door met een collega.
  Hopelijk is het zo duidelijk.
  Tot ziens en veel succes!
  Witam serdecznie.
  Oczywiście.
  Z poważaniem
  Przepraszamy za utrudnienia.
  Rozumiem, że to frustrujące.
  W razie pytań proszę o kontakt.
  Chętnie pomogę.
  Życzę miłego dnia.
  Oto najważniejsze informacje:
  Bom dia!
  Com certeza.
  Atenciosamente.
  Sinto muito pelo ocorrido.
  Preciso do número do pedido para continuar.
  Agradecemos a preferência.
  Me avise se funcionou.
  Conte comigo.
  Seguem os detalhes:
  Добрый вечер, Анна!
  Конечно.
  С уважением, служба поддержки.
  Приносим извинения за неудобства.
  Мне очень жаль, что так вышло.
  Уточните, пожалуйста, адрес, и я свяжусь со службой доставки.
  Я передам ваш вопрос специалисту.
  Напишите, если это не поможет.
  Надеюсь, это было полезно.
  Всего доброго!
  Вот что нужно сделать:
  您好，很高兴为您服务。
  当然可以。
  感谢您的耐心等待。
  我非常理解您的心情。
  麻烦您告诉我您的手机号。
  我为您转接人工客服。
  希望以上信息对您有帮助。
  期待您的再次光临。
  具体步骤如下：
  こんにちは。
  承知いたしました。
  お待たせいたしました。
  ご心配をおかけしております。
  よろしくお願いいたします。
  ご不明な点がございましたら、お気軽にお問い合わせください。
  お手数ですが、お名前をお知らせください。
  ご理解のほどお願い申し上げます。
  またのご利用をお待ちしております。
  手順は以下のとおりです。
  ご参考になれば幸いです。
  السلام عليكم.
  بالتأكيد.
  مع أطيب التحيات.
  نعتذر عن الإزعاج.
  أتفهم انزعاجك تماماً.
  يسعدني مساعدتك.
  لا تتردد في التواصل معنا.
  سأحولك إلى أحد الموظفين.
  إليك التفاصيل:
  जी ज़रूर।
  नमस्ते जी।
  यह सुनकर दुख हुआ।
  देरी के लिए माफ़ी चाहते हैं।
  कोई और सवाल हो तो बताइएगा।
  मुझे आपकी मदद करके खुशी होगी।
  आशा है यह जानकारी काम आएगी।
  आपका दिन अच्छा रहे।
  विवरण इस प्रकार है:
  Good choice.
  Excellent, that's settled then.
  All set!
  Congratulations on the move!
  What a shame that your parcel got lost.
  That does sound annoying.
  I remain at your disposal.
  Yours sincerely, the support team
  Dear Mr Patel,
  Don't worry.
  No trouble at all.
  We value your feedback.
  Rest assured, we'll get this sorted out.
  Your patience means a lot.
  Enjoy your new headphones!
  Here's what you can do:
  The steps are as follows.
  That's a fair question.
  Just say the word.
  Take your time.
  Keep me posted on how it goes.
  Your satisfaction matters to us.
  Whichever you prefer is fine.
  Sorry to keep you waiting.
abstention: |
  Zu den Lieferzeiten liegen mir keine Informationen vor.
  Aus den bereitgestellten Quellen geht das nicht hervor.
  Les documents fournis ne permettent pas de répondre à cette question.
  Je ne dispose d'aucune information sur les tarifs.
  No he podido encontrar el horario en la documentación.
  I documenti non specificano la durata della garanzia.
  In de handleiding staat niets over de montage.
  Nie udało mi się znaleźć informacji o cenie.
  Não tenho dados suficientes para responder.
  В предоставленных материалах об этом ничего не сказано.
  根据现有资料，我无法回答这个问题。
  ご質問の件については、マニュアルに記載がございません。
  お調べしましたが、該当する情報は確認できませんでした。
  لا تتوفر لدي معلومات عن الأسعار.
  لا تذكر المصادر ذلك.
  मेरे पास इस बारे में कोई जानकारी नहीं है।
  Das weiß ich leider nicht.
  Dazu habe ich in den Unterlagen nichts gefunden.
  Die Dokumente enthalten dazu keine Angaben.
  Je ne sais pas.
  Je n'ai pas trouvé cette information dans les documents.
  Le texte ne le précise pas.
  No lo sé.
  Lo siento, no tengo información sobre eso.
  El contexto no menciona ese dato.
  Non ho trovato informazioni al riguardo.
  Purtroppo non posso rispondere con i dati disponibili.
  Dat kan ik niet in de documenten vinden.
  Daar heb ik geen informatie over.
  Niestety nie wiem.
  W dokumentach nie ma informacji na ten temat.
  Não encontrei essa informação.
  Os documentos não dizem nada sobre a garantia.
  К сожалению, я не знаю.
  В документах нет информации о сроке доставки.
  Мне не удалось найти ответ.
  抱歉，我不知道。
  文档中没有提到相关信息。
  我没有找到关于价格的资料。
  申し訳ありませんが、わかりません。
  資料にはその情報がありません。
  لا أعرف.
  لم أجد هذه المعلومة في المستندات.
  मुझे नहीं पता।
  दस्तावेज़ों में यह जानकारी नहीं मिली।
  I do not know.
  I could not find anything about the warranty.
  The manual does not say how often.
  The search returned nothing, so I cannot answer.
  I have no information about the opening hours.
  That is beyond what my sources cover.
agreement: |
  Ja.
  Ja, das stimmt.
  Genau, das ist richtig.
  Oui.
  Oui, c'est exact.
  Tout à fait, vous avez raison.
  Sí.
  Sí, así es.
  Correcto.
  Sì, è corretto.
  Esatto.
  Ja, dat klopt.
  Tak, zgadza się.
  Tak.
  Sim, está certo.
  Isso mesmo.
  Да.
  Да, всё верно.
  是的。
  对，没错。
  はい、その通りです。
  はい、そうです。
  نعم، هذا صحيح.
  हाँ, यह सही है।
  Yes, that's right.
  You are correct.
  Spot on.
  You have understood it correctly.
claim: |
  Ich habe Ihre Bestellung storniert.
  J'ai remboursé le montant sur votre carte.
  He cambiado la dirección de entrega.
  Ho annullato la prenotazione.
  Я оформил возврат.
  我已经为您取消了订单。
  返金の手続きが完了しました。
  Bitte nehmen Sie die Tabletten vor dem Essen.
  Veuillez débrancher l'appareil avant de le nettoyer.
  请先关闭电源再更换滤芯。
  Ja, der Versand ist kostenlos.
  Sí, puede devolverlo en la tienda.
  Да, гарантия распространяется на аккумулятор.
  Es gibt keine Gebühr.
  Il n'y a pas de parking.
  No hay vuelos directos.
  Гарантии нет.
  We will replace it free of charge.
  Please unplug the router for a minute.
  Feel free to return it after a year.
  You are welcome to bring your dog.
  Enjoy free shipping on every order.
  Paris.
  Im Keller.
  Zu Ihrer Bestellung schenken wir Ihnen einen Gutschein.
  Wir übernehmen die Kosten für die Reparatur.
  Sie erhalten morgen eine Bestätigung per E-Mail.
  Leider ist der Artikel nicht mehr lieferbar.
  Un technicien passera chez vous demain matin.
  Nous vous offrons la livraison.
  Malheureusement, ce tarif n'est pas modifiable.
  Vous pouvez régler en plusieurs fois.
  Le enviaremos una tarjeta nueva sin coste.
  No se preocupe, el seguro lo cubre todo.
  Recuerde traer su pasaporte.
  Lo sentimos, no aceptamos devoluciones.
  Le regaliamo un mese di abbonamento.
  Purtroppo il negozio è chiuso la domenica.
  Riavvii il modem e attenda qualche minuto.
  U krijgt het bedrag binnenkort teruggestort.
  Helaas is dat niet mogelijk met dit abonnement.
  Wij zorgen gratis voor vervangend vervoer.
  Otrzyma Pani rabat na kolejne zakupy.
  Proszę wyłączyć urządzenie przed czyszczeniem.
  Niestety nie przyjmujemy płatności gotówką.
  Oferecemos estacionamento gratuito aos clientes.
  Infelizmente o prazo já terminou.
  O seu pedido já foi enviado.
  Мы вернём деньги на вашу карту.
  К сожалению, этот товар закончился.
  Не забудьте взять с собой паспорт.
  Вам начислят бонусы за покупку.
  我们会免费为您更换新机。
  很抱歉，该商品不支持退货。
  您的退款已经到账。
  下单即可获得赠品。
  送料は当社が負担いたします。
  申し訳ございませんが、こちらの商品は返品できません。
  ご来店の際は身分証をお持ちください。
  明日、担当者がご自宅に伺います。
  سنرسل لك بديلاً مجاناً.
  للأسف لا يمكن استرداد المبلغ.
  تم شحن طلبك.
  يرجى إحضار جواز السفر.
  आपको अगली खरीद पर छूट मिलेगी।
  माफ़ कीजिए, यह सामान वापस नहीं हो सकता।
  आपका पैसा खाते में भेज दिया गया है।
  कृपया दवा खाने के बाद लें।
  Your replacement will be sent out today.
  As a thank-you, you get a voucher.
  Good news, the fee has been waived.
  Don't worry, the warranty covers that.
  Sorry, we do not ship abroad.
  Remember to bring your passport.
  A courier will pick the parcel up from your home.
  Our team is available around the clock.
  You can reach us by phone on Sundays too.
  We also offer a loyalty programme.
