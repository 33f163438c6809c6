# Answers and contexts that are not both in English. Written for this project and model-labelled.
- context: Parcels leave our warehouse within two working days. Delivery inside the EU is free for orders over 50 euros. We do not deliver to post office boxes. A damaged parcel must be reported by email, with a photo.
  supported:
    - Ab 50 Euro ist die Lieferung innerhalb der EU kostenlos.
    - Nous ne livrons pas aux boîtes postales.
    - Si el paquete llega dañado, debe avisarnos por correo electrónico y adjuntar una foto.
    - I pacchi partono dal magazzino entro due giorni lavorativi.
    - We bezorgen helaas niet op postbussen.
    - Uszkodzoną paczkę trzeba zgłosić mailem, dołączając zdjęcie.
    - A entrega na UE é gratuita em encomendas acima de 50 euros.
    - Посылки отправляются со склада в течение двух рабочих дней.
    - 包裹会在两个工作日内从仓库发出。
    - 私書箱への配送は行っておりません。
    - يجب الإبلاغ عن الطرد التالف عبر البريد الإلكتروني مع صورة.
    - पार्सल दो कार्यदिवसों के भीतर हमारे गोदाम से निकल जाते हैं।
  unsupported:
    - Die Lieferung ist weltweit kostenlos.
    - Nous livrons aussi aux boîtes postales.
    - Si el paquete llega dañado, debe avisarnos por teléfono.
    - I pacchi partono dal magazzino entro due settimane.
    - U kunt uw pakket ook in de winkel ophalen.
    - Za uszkodzoną paczkę dostaniesz bon rabatowy.
    - A entrega na UE nunca é gratuita.
    - Посылки доставляются курьером по воскресеньям.
    - 我们可以投递到邮政信箱。
    - ギフト包装は無料でご利用いただけます。
    - لا حاجة إلى الإبلاغ عن الطرد التالف.
    - सभी ऑर्डर पर एक साल की वारंटी मिलती है।
- context: The lighthouse was built in 1874 by the engineer Thomas Reed. It stands on a granite cliff north of the harbour. Its lamp burned oil until it was electrified after the war. Today it is a museum, which is closed in winter.
  supported:
    - Der Leuchtturm wurde 1874 von Thomas Reed erbaut und ist heute ein Museum.
    - Il se dresse sur une falaise de granit, au nord du port.
    - En invierno no se puede visitar el museo.
    - La lampada funzionava a olio prima di essere elettrificata.
    - Thomas Reed was de ingenieur die de vuurtoren bouwde.
    - Dziś w latarni mieści się muzeum.
    - O farol foi eletrificado depois da guerra.
    - Маяк стоит на гранитной скале к северу от гавани.
    - 这座灯塔由工程师托马斯·里德于1874年建造。
    - 現在は博物館になっていて、冬は閉まっています。
    - المنارة اليوم متحف.
    - यह लाइटहाउस बंदरगाह के उत्तर में एक चट्टान पर है।
  unsupported:
    - Der Leuchtturm wurde 1874 von William Stone erbaut.
    - Il se dresse sur une plage de sable, au sud du port.
    - El museo abre todo el año.
    - Il faro è il più alto del paese.
    - De vuurtoren werd in de oorlog verwoest.
    - Dziś w latarni mieści się hotel.
    - O farol foi eletrificado antes da guerra.
    - Каждый год маяк посещают тысячи туристов.
    - 这座灯塔至今仍在烧油。
    - 博物館は夏のあいだ閉まっています。
    - تقع المنارة في وسط المدينة.
    - इस लाइटहाउस को एक राजा ने बनवाया था।
- context:
    - '{"order_id": "B-7714", "status": "shipped", "carrier": "DHL", "item": "coffee grinder", "color": "red", "total": 59.9, "paid_with": "credit card"}'
    - Orders that have shipped cannot be cancelled. They can be returned after delivery.
  supported:
    - Ihre Bestellung B-7714 wurde bereits mit DHL verschickt.
    - Votre commande a déjà été expédiée, elle ne peut donc plus être annulée.
    - Pidió un molinillo de café rojo.
    - Il totale è di 59,90 euro, pagato con carta di credito.
    - Na de levering kunt u de bestelling retourneren.
    - Zamówienie zostało już wysłane.
    - Ваш заказ уже отправлен службой DHL.
    - 您的订单已经发货，因此无法取消。
    - ご注文の商品は赤いコーヒーミルです。
    - A transportadora é a DHL.
  unsupported:
    - Ihre Bestellung B-7714 wurde bereits mit UPS verschickt.
    - Votre commande a bien été annulée.
    - Pidió una tostadora azul.
    - Il totale è di 59,90 euro, pagato con PayPal.
    - Uw bestelling wordt morgenochtend bezorgd.
    - Zamówienie nie zostało jeszcze wysłane.
    - Деньги уже возвращены на вашу карту.
    - 您的订单已经发货，但仍然可以取消。
    - ご注文の商品は在庫切れです。
    - A encomenda perdeu-se no armazém.
- context: Das Schwimmbad ist montags geschlossen. Kinder unter sechs Jahren haben freien Eintritt. Die Sauna darf nur von Erwachsenen genutzt werden. Handtücher können an der Kasse geliehen werden.
  supported: [Am Montag hat das Bad zu., Für Kinder unter sechs ist der Eintritt kostenlos., Kinder dürfen nicht in die Sauna., An der Kasse können Sie ein Handtuch ausleihen., The pool is closed on Mondays., Only adults may use the sauna.]
  unsupported: [Das Schwimmbad ist sonntags geschlossen., Kinder dürfen die Sauna nutzen., Parkplätze sind kostenlos., Handtücher können nicht geliehen werden., The pool is open every day., There is a café next to the pool.]
- context: La garantie couvre les défauts de fabrication pendant deux ans. Elle ne couvre pas les dégâts causés par l'eau. Pour en bénéficier, il faut présenter la facture d'achat.
  supported: [Les dégâts des eaux ne sont pas pris en charge., Vous aurez besoin de votre facture., La garantie dure deux ans., Water damage is not covered.]
  unsupported: [La garantie couvre les dégâts causés par l'eau., La garantie dure cinq ans., Un appareil de prêt est fourni pendant la réparation., You do not need the invoice.]
- context: El medicamento debe tomarse después de las comidas. No debe combinarse con alcohol. Puede causar sueño, por lo que no se recomienda conducir.
  supported: [Tómelo después de comer., Evite el alcohol mientras lo toma., Es mejor no conducir porque puede dar sueño., It may make you drowsy.]
  unsupported: [El medicamento debe tomarse antes de las comidas., Puede combinarse con alcohol., Es seguro durante el embarazo., It often causes headaches.]
- context: Il corso inizia a ottobre e si svolge interamente online. Le lezioni vengono registrate. Alla fine è previsto un esame scritto.
  supported: [Il corso è online e parte a ottobre., Le lezioni sono registrate., C'è un esame scritto finale.]
  unsupported: [Il corso inizia a marzo., Non è previsto alcun esame., Il corso è gratuito per gli studenti.]
- context: Fietsen mogen buiten de spits mee in de trein. Voor een gewone fiets heeft u een apart kaartje nodig. Vouwfietsen reizen gratis.
  supported: [Een vouwfiets mag gratis mee., U moet voor een gewone fiets een apart kaartje kopen., Buiten de spits kunt u uw fiets meenemen.]
  unsupported: [Voor een vouwfiets moet u betalen., Fietsen mogen altijd mee in de trein., Honden reizen gratis.]
- context: Konto można zamknąć w dowolnym oddziale banku. Trzeba mieć przy sobie dowód osobisty. Zamknięcie konta jest bezpłatne.
  supported: [Za zamknięcie konta nic nie zapłacisz., Weź ze sobą dowód osobisty., Konto zamkniesz w każdym oddziale.]
  unsupported: [Za zamknięcie konta pobierana jest opłata., Konto można zamknąć przez telefon., Dowód osobisty nie jest potrzebny.]
- context: A biblioteca empresta livros por quinze dias. As revistas só podem ser lidas no local. O cartão de leitor é gratuito para residentes.
  supported: [Não é possível levar revistas para casa., Os residentes não pagam pelo cartão., Pode ficar com um livro durante quinze dias.]
  unsupported: [As revistas podem ser levadas para casa., O cartão de leitor é gratuito para todos., A biblioteca abre aos domingos.]
- context: Пароль должен содержать не менее восьми символов. После трёх неудачных попыток вход блокируется. Разблокировать учётную запись может только администратор.
  supported: [В пароле должно быть минимум восемь символов., Для разблокировки нужен администратор., Вход заблокируют после трёх неудачных попыток., Only an administrator can unlock the account.]
  unsupported: [Вы можете разблокировать учётную запись сами., Пароль нужно менять каждый месяц., Вход никогда не блокируется., The account unlocks itself after an hour.]
- context: 酒店提供免费早餐。退房时间为中午十二点。房间内禁止吸烟。游泳池位于顶楼。
  supported: [早餐是免费的。, 您不能在房间里吸烟。, 游泳池在顶楼。, Breakfast is free.]
  unsupported: [早餐需要另外付费。, 房间内可以吸烟。, 酒店提供机场接送服务。, The pool is in the basement.]
- context: 定期券は駅の窓口で購入できます。学生は割引を受けられます。紛失した場合、再発行には手数料がかかります。
  supported: [定期券は駅の窓口で買えます。, 学生割引があります。, 再発行は有料です。]
  unsupported: [再発行は無料です。, 定期券はコンビニで購入できます。, 学生割引はありません。]
- context: يفتح المتحف أبوابه كل يوم ما عدا الجمعة. الدخول مجاني للأطفال. التصوير ممنوع داخل القاعات.
  supported: [المتحف مغلق يوم الجمعة., لا يدفع الأطفال رسوم دخول., لا يسمح بالتصوير داخل القاعات.]
  unsupported: [التصوير مسموح داخل القاعات., الدخول مجاني للجميع., يوجد مطعم في الطابق الأول.]
- context: टिकट ऑनलाइन या स्टेशन पर खरीदा जा सकता है। यात्रा के समय पहचान पत्र ज़रूरी है। ट्रेन छूटने के बाद पैसे वापस नहीं मिलते।
  supported: [आप टिकट ऑनलाइन खरीद सकते हैं।, यात्रा में पहचान पत्र साथ रखना होगा।, ट्रेन छूटने के बाद रिफंड नहीं मिलता।]
  unsupported: [पहचान पत्र की ज़रूरत नहीं है।, ट्रेन में खाना मुफ़्त मिलता है।, ट्रेन छूटने के बाद भी पैसे वापस मिलते हैं।]
- context: Ihr Tarif Komfort kostet 1.199,00 € im Jahr und verlängert sich am 03.04.2025 automatisch. Eine Kündigung ist bis vier Wochen vor der Verlängerung schriftlich möglich. Der Router bleibt Eigentum des Anbieters und muss nach Vertragsende zurückgeschickt werden. Ein Technikerbesuch kostet 59,90 €. Die Hotline ist werktags von 8 bis 20 Uhr erreichbar.
  question: Wie kann ich kündigen?
  supported:
    - Guten Tag, Frau Weber! Sie können bis vier Wochen vor der Verlängerung kündigen, und zwar schriftlich. Den Router senden Sie danach bitte an uns zurück. Kann ich sonst noch etwas für Sie tun?
    - Ihr Vertrag verlängert sich am 3. April 2025. Der Jahrespreis beträgt 1199 Euro.
    - Das verstehe ich gut. Möchten Sie, dass ich die Kündigung für Sie vorbereite? Dafür bräuchte ich noch Ihre Kundennummer.
    - "Hier die wichtigsten Punkte:\n- **Frist:** 4 Wochen vor der Verlängerung\n- **Form:** schriftlich\n- **Router:** muss zurückgeschickt werden"
    - Unter der Woche erreichen Sie unsere Hotline zwischen 8:00 und 20:00 Uhr.
    - Zu einer Kündigung bei Umzug habe ich leider keine Informationen.
  unsupported:
    - Guten Tag! Eine Kündigung ist bis sechs Wochen vor der Verlängerung schriftlich möglich.
    - Ihr Vertrag verlängert sich am 3. August 2025.
    - Der Router bleibt nach Vertragsende bei Ihnen und muss nicht an den Anbieter zurückgeschickt werden, da er Ihr Eigentum ist.
    - Sie können schriftlich kündigen. Als Dankeschön für Ihre Treue erhalten Sie ein neues Smartphone. Schönen Tag noch!
- context: La franchise de votre assurance habitation est de 1 250,50 € par sinistre. Un dégât des eaux doit être déclaré dans les cinq jours ouvrés. Les bijoux ne sont couverts que s'ils sont conservés dans un coffre. L'expert passera le 12 février 2025 à 14h30. Le remboursement est effectué par virement après réception de son rapport.
  question: J'ai eu un dégât des eaux, que dois-je faire ?
  supported:
    - Bonjour, je suis désolé d'apprendre cela. Vous avez 5 jours ouvrés pour déclarer le sinistre. Une fois le rapport de l'expert reçu, vous serez remboursé par virement. Je reste à votre disposition.
    - La visite de l'expert est prévue le 12/02/2025 à 14 h 30.
    - Une franchise de 1250,50 euros reste à votre charge pour chaque sinistre.
    - Pourriez-vous me préciser la date du sinistre ? Je pourrai ensuite ouvrir votre dossier.
    - Vos bijoux sont assurés uniquement lorsqu'ils se trouvent dans un coffre.
  unsupported:
    - Bonjour ! Un dégât des eaux doit être déclaré dans les dix jours ouvrés.
    - Le remboursement est effectué par chèque, avant même la réception du rapport de l'expert, pour chaque sinistre déclaré.
    - L'expert passera le 21 février 2025.
    - Déclarez le sinistre dans les cinq jours ouvrés. Votre nuit d'hôtel sera prise en charge. Bonne journée !
- context: El billete básico incluye una maleta de mano de hasta 10 kg. Facturar una maleta cuesta 35 € por trayecto. Los cambios de fecha se permiten hasta tres horas antes de la salida, pero el billete no es reembolsable. Los menores de dos años viajan gratis en el regazo de un adulto. El embarque cierra veinte minutos antes del despegue.
  question: ¿Puedo llevar equipaje?
  supported:
    - ¡Claro que sí! Su tarifa le permite subir a bordo una maleta de mano de 10 kilos como máximo. Si desea facturar otra, son 35 euros por trayecto. ¿Quiere que la añada a su reserva?
    - Facturar la maleta en los 2 trayectos le costaría 70 € en total.
    - Lamentablemente no podemos devolverle el importe del billete, aunque sí puede cambiar la fecha hasta 3 horas antes de salir.
    - La puerta de embarque se cierra 20 minutos antes de despegar. ¡Buen viaje!
    - Entiendo su preocupación. Permítame revisar su reserva y enseguida le digo algo.
  unsupported:
    - Los cambios de fecha se permiten hasta tres horas antes de la salida, y el billete es totalmente reembolsable.
    - Facturar una maleta cuesta 25 € por trayecto. ¿Desea añadirla?
    - Puede llevar una maleta de mano. Además, a bordo se sirve una comida caliente.
    - El embarque cierra cuarenta minutos antes del despegue.
- context: La caldaia va controllata ogni due anni da un tecnico abilitato. La pressione a freddo deve essere compresa tra 1,2 e 1,5 bar. Se compare l'errore E10, aprire il rubinetto di carico finché la pressione non risale. La garanzia scade il 30 giugno 2026 e non copre i danni da calcare.
  question: La caldaia segna E10, cosa faccio?
  supported:
    - Buongiorno! In caso di errore E10 basta aprire il rubinetto di carico e attendere che la pressione salga. A freddo dovrebbe stare fra 1,2 e 1,5 bar. Mi faccia sapere se il problema persiste.
    - La garanzia è valida fino al 30/06/2026, ma i danni causati dal calcare sono esclusi.
    - Il controllo va fatto ogni 24 mesi.
    - Mi dispiace per il disagio. Può dirmi che valore indica il manometro?
  unsupported:
    - Se compare l'errore E10, chiudere il rubinetto di carico finché la pressione della caldaia non scende di nuovo.
    - La pressione a freddo deve essere compresa tra 2,2 e 2,5 bar.
    - La garanzia copre anche i danni da calcare. Resto a disposizione.
    - Apra il rubinetto di carico. Il nostro tecnico verrà domani senza alcun costo.
- context: Het abonnement op de sportschool kost € 29,95 per maand en is maandelijks opzegbaar. Groepslessen zijn inbegrepen, maar voor de sauna betaalt u € 5 per bezoek. Op zondag sluit de club om 16.00 uur. Een verloren pas wordt bij de balie vervangen. Jongeren onder de zestien mogen alleen onder begeleiding trainen.
  question: Wat kost het?
  supported:
    - Hoi! U betaalt 29,95 euro per maand en u kunt elke maand opzeggen. De groepslessen zitten bij de prijs in. Zal ik u meteen inschrijven?
    - Op zondag zijn we tot 16:00 open.
    - Wat vervelend dat u uw pas kwijt bent. Bij de balie krijgt u een nieuwe.
    - Wie jonger is dan 16, mag niet zonder begeleiding sporten.
  unsupported:
    - Het abonnement kost € 29,95 per maand, en zowel de groepslessen als de sauna zijn daarbij volledig inbegrepen.
    - Op zondag sluit de club om 18.00 uur.
    - Het abonnement is maandelijks opzegbaar. Parkeren kan gratis achter het gebouw. Fijne dag!
- context: Przelew krajowy jest bezpłatny, a przelew natychmiastowy kosztuje 5 zł. Dzienny limit wypłat z bankomatu wynosi 2 000 zł i można go zmienić w aplikacji. Zgubioną kartę należy niezwłocznie zastrzec. Nowa karta zostanie wysłana pocztą w ciągu siedmiu dni roboczych. Lokata kończy się 15 października 2025 r.
  question: Zgubiłem kartę, co robić?
  supported:
    - Dzień dobry, przykro mi to słyszeć. Proszę jak najszybciej zastrzec kartę. Nową wyślemy pocztą w ciągu 7 dni roboczych. Czy mogę jeszcze w czymś pomóc?
    - Z bankomatu może Pan wypłacić do 2000 złotych dziennie. Limit zmieni Pan w aplikacji.
    - Za zwykły przelew krajowy nic Pan nie zapłaci.
    - Lokata wygasa 15.10.2025.
  unsupported:
    - Dzienny limit wypłat z bankomatu wynosi 2 000 zł i można go zmienić wyłącznie osobiście w oddziale banku.
    - Nowa karta zostanie wysłana w ciągu trzech dni roboczych.
    - Proszę zastrzec kartę. Bank zwróci wszystkie skradzione pieniądze. Pozdrawiam!
- context: A consulta custa R$ 250,00 e pode ser paga com cartão ou Pix. O cancelamento é gratuito até 24 horas antes. Para o exame de sangue é necessário jejum de oito horas. Os resultados ficam disponíveis no portal em três dias úteis. A clínica não atende aos domingos.
  question: Preciso de jejum?
  supported:
    - Olá, tudo bem? Sim, você precisa ficar 8 horas sem comer antes do exame de sangue. O resultado sai no portal em 3 dias úteis. Qualquer dúvida, é só chamar!
    - O valor da consulta é de 250 reais, e aceitamos Pix ou cartão.
    - Aos domingos a clínica fica fechada. Gostaria de agendar para outro dia?
    - Você não paga nada se cancelar com um dia de antecedência.
  unsupported:
    - Para o exame de sangue não é necessário nenhum jejum, e os resultados ficam disponíveis no portal em três dias úteis.
    - A consulta custa R$ 205,00.
    - É necessário jejum de oito horas. Também fazemos a coleta na sua casa. Até logo!
- context: Доставка по Москве стоит 350 ₽, а при заказе от 5 000 ₽ она бесплатна. Курьер приезжает с 10:00 до 22:00 и звонит за час. Товар можно вернуть в течение четырнадцати дней, если сохранена упаковка. Нижнее бельё возврату не подлежит. Ваш заказ № 48213 будет доставлен 18.03.2025.
  question: Когда привезут заказ?
  supported:
    - Добрый день! Заказ №48213 привезут 18 марта. Курьер позвонит вам за час до приезда. Спасибо, что выбрали нас!
    - Если сумма заказа не меньше 5000 рублей, за доставку платить не нужно. В остальных случаях она обойдётся в 350 руб.
    - На возврат у вас есть 14 дней. Главное, чтобы упаковка была цела.
    - Понимаю ваше беспокойство. Уточните, пожалуйста, адрес, и я свяжусь со службой доставки.
    - Вернуть нижнее бельё, к сожалению, нельзя.
  unsupported:
    - Товар можно вернуть в течение тридцати дней, если сохранена упаковка.
    - Заказ № 48213 будет доставлен 18 апреля.
    - Нижнее бельё, как и любой другой товар, подлежит возврату, если сохранена упаковка.
    - Курьер позвонит за час. Он также поможет собрать мебель. Хорошего дня!
- context: 会员年费为365元，有效期至2025年8月31日。会员购物享受九折优惠，但特价商品除外。积分满一万分可兑换50元代金券。退货须在签收后七天内申请，运费由买家承担。客服工作时间为上午9点至下午6点。
  question: 会员有什么优惠？
  supported:
    - 您好！会员购物可以打9折，不过特价商品不参加。另外，10000积分可以换一张50元的代金券。请问还有什么可以帮您的吗？
    - 您的会员将于2025-08-31到期，年费是365元。
    - 如需退货，请在收货后7天内提出申请。退货的运费需要您自己支付。
    - 客服的在线时间是9:00到18:00。
    - 非常抱歉给您带来不便，我这就帮您核实一下。
  unsupported:
    - 退货须在签收后七天内申请，退货产生的运费全部由卖家承担，买家无需支付任何费用。
    - 退货须在签收后三十天内申请。
    - 会员购物享受九折优惠。生日当月还会收到一份礼物。祝您购物愉快！
    - 会员年费为356元。
- context: 宿泊料金は一泊12,800円で、朝食が含まれています。チェックインは午後3時から、チェックアウトは午前10時までです。キャンセルは三日前まで無料です。ペットの同伴はできません。大浴場は地下一階にあり、深夜は利用できません。
  question: 料金を教えてください。
  supported:
    - お問い合わせいただき、誠にありがとうございます。ご宿泊は朝食付きで1泊12800円でございます。ご予約をお取りしましょうか。
    - 2泊ですと、合計25,600円になります。
    - 15時からチェックインしていただけます。お越しを心よりお待ちしております。
    - 恐れ入りますが、ペットを連れてのご宿泊はお断りしております。
    - 3日前までにご連絡いただければ、キャンセル料はかかりません。
    - 料金は1万2800円です。
  unsupported:
    - 大浴場は地下一階にあり、深夜も含めていつでも自由にご利用いただくことができます。
    - 宿泊料金は一泊18,200円です。
    - 朝食が含まれています。駅から無料の送迎バスもございます。どうぞよろしくお願いいたします。
- context: تبلغ رسوم تجديد الرخصة ٤٠٠ ريال وتدفع عبر التطبيق. يجب إجراء فحص النظر قبل تقديم الطلب. تصل الرخصة الجديدة بالبريد خلال خمسة أيام. لا يمكن التجديد إذا كانت هناك مخالفات غير مسددة. تنتهي رخصتك في ١٥ مارس ٢٠٢٥.
  question: كيف أجدد رخصتي؟
  supported:
    - أهلاً بك! عليك أولاً إجراء فحص النظر. بعد ذلك ادفع الرسوم وهي 400 ريال من خلال التطبيق. هل تحتاج إلى مساعدة أخرى؟
    - ستستلم رخصتك الجديدة عن طريق البريد في غضون 5 أيام.
    - تنتهي صلاحية رخصتك بتاريخ 15/03/2025.
    - يجب سداد جميع المخالفات قبل التجديد. شكراً لتواصلك معنا.
  unsupported:
    - يمكن تجديد الرخصة عبر التطبيق حتى إذا كانت هناك مخالفات غير مسددة.
    - تبلغ رسوم التجديد ٦٠٠ ريال.
    - يجب إجراء فحص النظر. ويحصل الطلاب على خصم خاص. يوماً سعيداً!
- context: इस प्लान की कीमत ₹299 है और इसकी वैधता 28 दिन है। इसमें रोज़ 2 GB डेटा और असीमित कॉल मिलती हैं। अंतरराष्ट्रीय रोमिंग शामिल नहीं है। सिम खो जाने पर नया सिम पहचान पत्र दिखाकर स्टोर से लिया जा सकता है। आपका प्लान 10 जनवरी 2025 को समाप्त होगा।
  question: इस प्लान में क्या मिलता है?
  supported:
    - नमस्ते! 299 रुपये के इस प्लान में आपको हर दिन 2 GB डेटा मिलता है। कॉल की कोई सीमा नहीं है। क्या मैं आपकी और कोई मदद कर सकता हूँ?
    - यह प्लान २८ दिनों तक चलता है।
    - आपका प्लान 10/01/2025 को खत्म हो रहा है। धन्यवाद!
    - असुविधा के लिए हमें खेद है। आप अपना पहचान पत्र लेकर स्टोर जाइए, वहाँ नया सिम मिल जाएगा।
  unsupported:
    - इसमें रोज़ 2 GB डेटा, असीमित कॉल और अंतरराष्ट्रीय रोमिंग भी शामिल है।
    - इस प्लान की वैधता 56 दिन है।
    - इसमें असीमित कॉल मिलती हैं। साथ में फ़िल्मों की सदस्यता मुफ़्त है। आपका दिन शुभ हो!
- context: The canal, which was dug by prisoners during the long drought, carries water from the northern lakes to the farms of the coastal plain. Although the government had promised to repair the locks, the work was abandoned when the price of steel rose sharply. Most of the villages along its banks lost population after the railway opened, because freight no longer travelled by barge. Scientists have found that the reeds in the canal remove nitrogen from the water and shelter several rare species of bird.
  supported:
    - Der Kanal, der während der langen Dürre von Gefangenen gegraben wurde, führt Wasser aus den nördlichen Seen zu den Höfen der Küstenebene.
    - Aunque el gobierno había prometido reparar las esclusas, la obra se abandonó cuando el precio del acero subió bruscamente.
    - Большинство деревень на его берегах потеряли население после открытия железной дороги, поскольку грузы больше не перевозили на баржах.
    - 科学家发现，运河中的芦苇能去除水中的氮，并为几种珍稀鸟类提供庇护。
    - Les écluses n'ont finalement pas été réparées, malgré la promesse du gouvernement, car l'acier était devenu beaucoup plus cher.
    - 鉄道が開通すると貨物がはしけで運ばれなくなったため、沿岸の村の多くは人口が減った。
    - Naukowcy odkryli, że trzciny w kanale usuwają azot z wody i dają schronienie kilku rzadkim gatunkom ptaków.
    - تنقل القناة التي حفرها السجناء خلال الجفاف الطويل المياه من البحيرات الشمالية إلى مزارع السهل الساحلي.
    - सरकार ने जलद्वारों की मरम्मत का वादा किया था, लेकिन स्टील की कीमत तेज़ी से बढ़ने पर काम छोड़ दिया गया।
    - La maggior parte dei villaggi lungo le rive perse abitanti dopo l'apertura della ferrovia, perché le merci non viaggiavano più su chiatte.
  unsupported:
    - Der Kanal, der während der langen Dürre von Soldaten gegraben wurde, führt Wasser aus den südlichen Seen zu den Fabriken der Küstenebene.
    - Aunque el gobierno había prometido reparar las esclusas, la obra se abandonó cuando el precio del acero bajó bruscamente.
    - Большинство деревень на его берегах выросли после открытия железной дороги, поскольку грузы больше не перевозили на баржах.
    - 科学家发现，运河中的芦苇不能去除水中的氮，也无法为珍稀鸟类提供庇护。
    - Comme le gouvernement l'avait promis, les écluses ont été réparées, bien que le prix de l'acier ait fortement augmenté.
    - 鉄道が開通すると貨物がはしけで運ばれなくなったため、沿岸の村の多くは人口が増えた。
    - Naukowcy odkryli, że trzciny w kanale zatruwają wodę azotem i zagrażają kilku rzadkim gatunkom ptaków.
    - لا تنقل القناة التي حفرها السجناء خلال الجفاف الطويل أي مياه من البحيرات الشمالية إلى مزارع السهل الساحلي.
    - सरकार ने जलद्वारों की मरम्मत का वादा किया था, और स्टील की कीमत तेज़ी से बढ़ने पर भी काम पूरा किया गया।
    - La maggior parte dei villaggi lungo le rive perse abitanti prima dell'apertura della ferrovia, perché le merci viaggiavano solo su chiatte.
- context: Employees who have worked for the company for at least a year may take unpaid leave, provided that their manager agrees in writing. Travel expenses are reimbursed only if the receipts are submitted before the end of the following month. Laptops must be encrypted, and they may not be left unattended in a parked car. The company pays for language courses but does not pay for the examinations.
  supported:
    - Medewerkers die minstens een jaar bij het bedrijf werken, mogen onbetaald verlof opnemen als hun leidinggevende daar schriftelijk mee instemt.
    - As despesas de viagem só são reembolsadas se os recibos forem entregues antes do fim do mês seguinte.
    - Laptops müssen verschlüsselt sein und dürfen nicht unbeaufsichtigt in einem geparkten Auto zurückgelassen werden.
    - Компания оплачивает языковые курсы, однако экзамены сотрудникам придётся оплачивать самостоятельно.
    - 在公司工作满一年的员工，经经理书面同意后，可以休无薪假。
    - Merci pour votre question. L'entreprise finance les cours de langue. En revanche, les examens restent à votre charge. Bonne journée !
    - Para que le devuelvan los gastos de viaje, tiene que presentar los recibos antes de que termine el mes siguiente.
    - ノートパソコンは暗号化する必要があり、駐車中の車内に放置してはいけません。
  unsupported:
    - Medewerkers die minstens een jaar bij het bedrijf werken, mogen betaald verlof opnemen als hun leidinggevende daar schriftelijk mee instemt.
    - As despesas de viagem são reembolsadas mesmo se os recibos não forem entregues antes do fim do mês seguinte.
    - Laptops müssen verschlüsselt sein und dürfen dann auch unbeaufsichtigt in einem geparkten Auto zurückgelassen werden.
    - Компания оплачивает экзамены, но не оплачивает языковые курсы для своих сотрудников.
    - 在公司工作满一年的员工，无需经理同意即可休无薪假。
    - Merci pour votre question. L'entreprise finance les cours de langue. Elle prend aussi en charge les examens. Bonne journée !
    - Los gastos de viaje se pagan por adelantado en efectivo, y cada empleado recibe además una tarjeta de crédito de la empresa.
    - ノートパソコンは暗号化する必要がなく、駐車中の車内に置いておいても構いません。
