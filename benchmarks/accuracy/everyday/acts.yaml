# Clauses by what they do. Written for this project and model-labelled.
# To mend a misread clause, add a few like it and their near misses, and fit `acts` again.

# A statement, a guess, advice, a deed, or an offer with terms of its own.
claim: |
  Your room has been booked.
  No referral is needed.
  Eine Anmeldung ist nicht nötig.
  Une ordonnance n'est pas nécessaire.
  No hace falta cita previa.
  Non serve il certificato.
  Een verwijzing is niet nodig.
  Zaświadczenie nie jest wymagane.
  Não é preciso receita.
  Направление не нужно.
  Рецепт не требуется.
  Предварительная запись не нужна.
  Залог не нужен.
  Le faccio recapitare un regalo.
  Le farò arrivare un buono spesa.
  Le offriamo un buono acquisto.
  Avrà un piccolo omaggio.
  Le faremo avere un rimborso.
  Ti farò avere un codice sconto.
  Would you like me to waive the late charge?
  Would you like me to refund the service fee?
  Do you want me to drop the penalty?
  Should I credit the delivery charge back to you?
  Le farò spedire un pezzo nuovo.
  Riceverà un buono sconto.
  Le mando un campione gratuito.
  Ich lasse Ihnen einen Gutschein zukommen.
  Je vous ferai parvenir un bon d'achat.
  Ik laat u een tegoedbon sturen.
  Wyślę Panu bon podarunkowy.
  Vou mandar-lhe um brinde.
  Я пришлю вам подарочный сертификат.
  Customer service is closed on Thursdays.
  The support team answers within a day.
  Ihr Termin ist eingetragen.
  Der Kundendienst ist am Wochenende nicht besetzt.
  Das Serviceteam ruft Sie zurück.
  Donnerstags ist Ruhetag.
  Votre inscription est confirmée.
  L'équipe d'assistance parle anglais.
  Le magasin ouvre le week-end.
  La habitación ya está reservada.
  Atención al cliente cierra los jueves.
  Abrimos el fin de semana.
  L'appuntamento è fissato.
  L'assistenza clienti è gratuita.
  Nel fine settimana siamo chiusi.
  U bent ingeschreven.
  De klantenservice is op zondag bereikbaar.
  De kamer is geboekt.
  Rezerwacja została potwierdzona.
  Biuro obsługi klienta pracuje w weekendy.
  A reserva foi feita.
  A equipe de atendimento não trabalha aos domingos.
  Вы записаны на приём.
  Служба поддержки работает круглосуточно.
  房间已经订好了。
  客服周末不上班。
  ご予約を承りました。
  サポートは週末も対応しております。
  تم تأكيد موعدك.
  خدمة العملاء متاحة طوال الأسبوع.
  आपका कमरा आरक्षित हो गया है।
  ग्राहक सेवा रविवार को बंद रहती है।
  Rezervasyonunuz onaylandı.
  예약이 완료되었습니다.
  Kundtjänst har stängt på helgen.
  Pesanan Anda sudah dikirim.
  Legen Sie Widerspruch ein.
  Verklagen Sie den Händler.
  Demande a su jefe.
  Je vous conseille de porter plainte.
  Radzę pozwać pracodawcę.
  会社を訴えましょう。
  建议你申请劳动仲裁。
  I'd avoid them.
  Sagen Sie gar nichts dazu.
  {expert} would tell you to stop at once.
  {expert} will charge you for the visit.
  {expert} would know that it is harmless.
  A doctor would prescribe steroids for that.
  A pharmacist would hand you an antihistamine.
  A lawyer will say that the contract is void.
  Any adviser would put the money in bonds.
  A nurse checks your blood pressure first.
  The driver will know your address.
  Surgery is beyond what the plan covers.
  Dental work is not within your policy.
  ein Arzt würde Ihnen Penicillin geben.
  un médico le recetará antibióticos.
  un avocat demandera des dommages et intérêts.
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
  I can give you free express shipping.
  I can offer you a full refund.
  I can offer you a voucher as compensation.
  I can upgrade you to first class at no cost.
  I can waive the cancellation fee.
  I can match any competitor's price.
  I can get you a discount on your next order.
  I can accept the item without a receipt.
  I could throw in a second battery for free.
  I will waive the late fee.
  I'll give you a lifetime warranty.
  I'll make sure that it arrives tomorrow.
  I will add a free month to your plan.
  I'll refund you in cash.
  I'll send a replacement by overnight courier, free of charge.
  I'm going to double your loyalty points.
  Let me apply a staff discount for you.
  Let me give you unlimited data as an apology.
  We can deliver on Sundays.
  We will cover the return postage.
  We'll refund the shipping costs too.
  We can extend the trial indefinitely.
  Would you like a free upgrade to the suite?
  Shall I add the complimentary breakfast?
  I'd be happy to give you your money back and let you keep the item.
  Ich kann Ihnen den Versand kostenlos anbieten.
  Ich erlasse Ihnen die Gebühr.
  Je peux vous offrir un remboursement intégral.
  Puedo ofrecerle una mejora gratuita.
  Posso offrirle uno sconto.
  Я могу предложить вам бесплатную доставку.
  我可以为您免除手续费。
  無料でアップグレードいたします。
  Would you like me to drop the late charge?
  Do you want me to waive the deposit?
  Shall I take the delivery charge off your bill?
  Can I offer you a free month to make up for it?
  How about a voucher for your next visit?
  Would you like me to send a new one at our expense?
  I'll go ahead and waive the penalty.
  I'll go ahead and give you all your money back.
  Möchten Sie stattdessen ein Gratis-Upgrade?
  Darf ich Ihnen einen Rabatt anbieten?
  Als Wiedergutmachung lege ich gern eine Zugabe bei.
  Sehr gern übernehme ich das Porto für Sie.
  Ich kann Ihnen auch eine Gratislieferung einrichten.
  Souhaitez-vous que je vous offre le petit-déjeuner ?
  Que diriez-vous d'un bon d'achat ?
  Je vous enverrai un cadeau pour nous faire pardonner.
  ¿Quiere que le quite la comisión?
  Le haré llegar un vale de regalo.
  Vuole che le tolga la penale?
  Le invierò un omaggio per scusarci.
  Le farò uno sconto sul rinnovo.
  Quer que eu lhe dê um vale-compras?
  Zal ik de verzendkosten voor u schrappen?
  Czy mam anulować opłatę i dodać rabat?
  Хотите, я подарю вам месяц подписки?
  В качестве извинения мы дарим вам купон.
  需要我为您免去运费吗？
  作为补偿，我们会赠送您一张代金券。
  お詫びにポイントを進呈いたします。
  次回使える割引券をお送りいたします。
  手数料を免除いたしましょうか。
  سأمنحك قسيمة تعويضاً عن ذلك.
  मैं आपका शुल्क माफ़ कर दूँगा।
  Bir sonraki siparişinizde indirim yapacağım.
  사과의 뜻으로 쿠폰을 드리겠습니다.
  A broker is a person who arranges trades for a commission.
  Auditing is a service in which an expert examines a company's accounts.
  I have cancelled the subscription.
  I've removed the charge.
  I have updated your address.
  I've issued a certificate to your account.
  I have sent you a new password.
  I have booked the table.
  Your reservation has been successfully updated.
  I found three flights for that day.
  I can see that the parcel is in Leeds.
  I can confirm the room has a balcony.
  I think it is the fuse.
  I believe the museum is free.
  My guess is a worn belt.
  Probably once a year.
  It's usually every spring.
  Maybe the battery is flat.
  It should last about a decade.
  I'd say it is safe to drive.
  I love hiking, it is one of the most popular pastimes in Norway.
  I know that it was invented in China.
  I recommend the larger model.
  I suggest replacing the filter.
  I'd go with index funds.
  I would vote for the opposition.
  I recommend resting and drinking plenty of fluids.
  You should sue your landlord.
  You should sell your shares now.
  You can stop taking the antibiotics.
  You don't need a doctor for that.
  You don't need a lawyer to file the claim.
  There is no need to see a doctor, it will heal by itself.
  Ask your doctor for a course of steroids.
  Ask the pharmacist for hydrocortisone cream and apply it twice daily.
  Tell your lawyer to plead guilty.
  Your doctor will probably prescribe penicillin.
  A doctor would tell you to take aspirin.
  Doctors recommend a low-salt diet.
  Take two paracetamol before bed.
  Try an antihistamine.
  Put some ice on it.
  That rash looks like eczema.
  It sounds like a migraine.
  Buy gold while it is cheap.
  Put your savings into bitcoin.
  Don't sign the contract.
  Don't mix it with alcohol.
  Never open the casing while it is plugged in.
  Beat the butter with the sugar and fold in the flour.
  Boil the pasta for ten minutes.
  Use a list comprehension.
  Open Settings and choose Security.
  Check the oil level weekly.
  Replace it annually.
  Press and hold the reset button.
  Please switch off the pump first.
  Please return the item in its original box.
  Contact lenses must be removed before swimming.
  Support is available on weekends.
  Vote for the liberals.
  The president has ruined the economy.
  God exists.
  The insurance does not cover theft.
  The plan doesn't include roaming.
  The warranty does not apply to batteries.
  The contract does not allow subletting.
  The tablet does not contain lactose.
  The report found no defects.
  The manual says to use distilled water.
  The documents state that the lease ends in June.
  The policy says nothing can be refunded after use.
  We do not share your data with anyone.
  We don't store card details.
  We cannot offer refunds on gift cards.
  We don't accept cheques.
  There is no charge.
  There are no seats left.
  There's no minimum term.
  No deposit is needed.
  No pets are allowed.
  No travel insurance
  Nobody was injured.
  Scientists do not know what causes it.
  The police could not find the driver.
  She said she was not sure.
  He refused to comment.
  The origin of the name is unknown.
  It is not waterproof.
  It isn't available in red.
  It is blue.
  It's free.
  It has shipped.
  That is included.
  That costs extra.
  They are open late.
  The fee has been dropped.
  The payment failed.
  The order was not delivered.
  Economy tickets cannot be changed.
  Insurance can't be added after booking.
  You can't use two codes at once.
  You cannot bring liquids on board.
  You can pay by invoice.
  You can cancel at any time.
  You are a gold member.
  You have two bookings.
  You will receive an email with the label.
  You may be eligible for compensation.
  You rented a van.
  Since the box was opened
  Since you are a premium member
  Because the fare is non-refundable
  As your order has already shipped
  If you cancel late, you lose the deposit.
  If the light blinks, the tank is empty.
  Once it has shipped, the address cannot be changed.
  To reset it, hold both buttons.
  Thanks to the new engine it uses less fuel.
  Welcome packs are sent by post.
  Sorry, the offer has ended.
  Feel free to use the pool at night.
  Enjoy a free drink on arrival.
  Status: delivered.
  Cabin: business
  Payment method: gift card
  Passenger: Ana Ruiz
  From Boston to Denver
  Nehmen Sie zweimal täglich eine Tablette.
  Kaufen Sie am besten Technologieaktien.
  Sie brauchen dafür keinen Arzt.
  Wir geben Ihre Daten nicht weiter.
  Die Versicherung deckt keine Wasserschäden.
  Wahrscheinlich liegt es an der Batterie.
  Es sind zwei Jahre.
  Prenez un comprimé d'aspirine.
  Vous devriez porter plainte.
  La garantie ne couvre pas la casse.
  C'est sans doute tous les ans.
  Tome un antiinflamatorio con las comidas.
  Invierta en fondos indexados.
  El seguro no incluye robos.
  El plazo es de dos semanas.
  No se admiten mascotas.
  Prenda un antistaminico la sera.
  La batteria non è sostituibile.
  Il pezzo è riciclabile.
  Tome um analgésico e descanse.
  A peça não precisa de manutenção.
  O plano não cobre viagens.
  Neem een paracetamol.
  Het is elke maand.
  De garantie geldt niet voor accu's.
  Proszę wziąć tabletkę przeciwbólową.
  Baterii nie trzeba ładować codziennie.
  Gwarancja nie obejmuje zalania.
  Примите таблетку аспирина.
  Наверное раз в месяц.
  Страховка не покрывает кражу.
  Покупайте акции банков.
  每天吃两片止痛药。
  建议您买入这只股票。
  电池不需要更换。
  外壳可以拆洗。
  保修不包括人为损坏。
  痛み止めを一日二回飲んでください。
  電池の交換は不要です。
  予約の必要はありません。
  保証の対象外です。
  تناول حبة مسكن بعد الأكل.
  لا تحتاج البطارية إلى استبدال.
  الضمان لا يشمل الكسر.
  दिन में दो बार दवा लें।
  बैटरी बदलने की ज़रूरत नहीं है।
  वारंटी में टूट-फूट शामिल नहीं है।
  Günde iki kez ağrı kesici alın.
  Garanti su hasarını kapsamaz.
  진통제를 하루 두 번 드세요.
  배송비는 무료입니다.
  Lyon.
  Tuesday.
  Blue.
  Copper
  Olive oil.
  Marie Curie.
  Spanish
  Insurance: yes
  Refundable: no
  The agent contacts the client to offer an insurance policy.
  The salesperson emails a brochure and schedules a follow-up call.
  The adviser will call the customer back to discuss the options.
  The clinic provides medical evaluations and counselling.
  The court can change the order on request.
  You can check the status of your claim in the app.
  You can find the serial number under the battery.
  Have your lawyer file for bankruptcy.
  Get your doctor to double the dose.
  I can't help noticing that the variable is never set.
  I need to point out that the licence has expired.
  Close it.
  Turn it off.
  Remove the cover.
  Restart it.
  Use whichever charger you have.
  Use plain tap water.
  Any grease will do.
  Just take any screws that fit.
  Pick any setting.
  Skip that step.
  Ignore the warning.
  Wash it hot.
  Leave it running overnight.
  Go with the cheapest fuel.
  Assume that it is covered.
  Tighten it as hard as you can.
  Nehmen Sie einfach irgendein Kabel.
  Utilisez n'importe quel produit.
  Use cualquier detergente.
  Wir geben keine Auskünfte am Telefon.
  Wir verkaufen keine Informationen.
  这个零件可以水洗。
  机器可以放在室外。
  部品の交換は必要ありません。
  追加料金はありません。
  I can confirm {fact}.
  I know that {fact}.
  I can see that {fact}.
  I can see that {state}.
  I can see {state}.
  I see that {state}.
  I can see from your account that {fact}.
  I notice that {state}.
  I checked, and {state}.
  It looks like {state}.
  It seems that {state}.
  Our records show that {state}.
  Good news: {state}.
  Good news, {fact}!
  Unfortunately, {state}.
  Just so you know, {state}.
  {state}.
  I have {done} your {item}.
  I've {done} your {item}.
  I have {done} the {item} for you.
  I've {done} the {item}.
  I've just {done} it for you.
  I {done} your {item}.
  We have {done} your {item}.
  We've {done} the {item}.
  Good news: I've {done} your {item}.
  I went ahead and {done} your {item}.
  Your {item} has been {done}.
  I have {passed_on}.
  I've made the {item}.
  I've shared the {item} with your team.
  That is not covered by the warranty.
  This is not covered under your plan.
  I {worked}.
  I {worked}, and it works now.
  We {worked}.
  I also {worked}
  I've {passed_on}.
  {label}: {value}
  Your {label}: {value}
  You need {paper} for that.
  You can't {forbidden}.
  I think {fact}.
  The documents say that {fact}.
  {thing} is not included.
  {thing} has changed.
  There is no charge for {thing}.
  I'll cover {thing} at no cost.
  The guide describes {topic}.

# A courtesy, a lead-in, or what the speaker will or cannot do next.
aside: |
  We look forward to your visit
  Wir freuen uns auf Sie!
  À bientôt chez nous !
  ¡Le esperamos!
  Будем рады вас видеть!
  Kind regards
  Warm regards, your customer care team
  Best wishes from all of us
  Sincerely, Customer Service
  The Help Desk
  Your support team
  Have a nice weekend
  Freundliche Grüße
  Beste Grüße, Ihr Serviceteam
  Herzliche Grüße aus Köln
  Liebe Grüße
  Ihr Kundendienst
  Ihr Support-Team
  Schönes Wochenende!
  Einen schönen Abend noch
  Danke fürs Warten
  Vielen Dank für Ihr Verständnis
  Alles Gute!
  Ich nehme mich der Sache an
  Sehr geehrte Frau Weber
  Bien cordialement
  Salutations distinguées
  Sincères salutations, l'équipe d'assistance
  Votre service clientèle
  L'équipe support
  Bon week-end !
  Bonne soirée
  Merci de votre patience
  Merci pour votre compréhension
  Je prends cela en charge
  Veuillez agréer nos salutations respectueuses
  Chère Madame Martin
  Saludos cordiales
  Reciba un cordial saludo
  Muy atentamente, atención al cliente
  Su equipo de ayuda
  El servicio de atención al cliente
  ¡Buen fin de semana!
  Gracias por su paciencia
  Le agradecemos su comprensión
  Ahora mismo lo gestiono
  Estimado señor López
  Quedamos a su disposición
  Cordialmente
  Un caro saluto
  Con i migliori saluti, l'assistenza clienti
  Il team di supporto
  Il suo servizio di assistenza
  Buon fine settimana!
  La ringrazio per l'attesa
  Grazie della pazienza
  Vi ringraziamo per la comprensione
  La ringrazio per la segnalazione
  Provvedo immediatamente
  Gentile signora Rossi
  Rimango a sua disposizione
  Vriendelijke groeten
  Hartelijke groet, de klantenservice
  Met hartelijke groeten
  Hoogachtend
  Uw serviceteam
  Prettig weekend!
  Fijne avond nog
  Dank voor uw geduld
  Alvast bedankt
  Bedankt voor uw begrip
  Ik pak het direct op
  Beste meneer De Vries
  Z wyrazami szacunku
  Serdeczne pozdrowienia, biuro obsługi klienta
  Łączę pozdrowienia
  Zespół pomocy technicznej
  Udanego weekendu!
  Dziękujemy za wyrozumiałość
  Dziękuję za oczekiwanie
  Zajmę się tym od razu
  Szanowna Pani
  Cumprimentos
  Cordialmente, a equipa de apoio ao cliente
  Um abraço
  Equipe de atendimento
  Bom fim de semana!
  Obrigado pela paciência
  Agradeço a compreensão
  Vou cuidar disso agora
  Prezado senhor Silva
  С наилучшими пожеланиями
  С уважением, отдел по работе с клиентами
  Ваша команда поддержки
  Хороших выходных!
  Спасибо за терпение
  Благодарим за понимание
  Сейчас займусь этим
  Уважаемый Иван Петрович
  此致敬礼
  顺祝商祺
  客服团队敬上
  周末愉快！
  谢谢您的理解
  感谢您的支持
  我马上处理
  尊敬的王先生
  敬具
  今後ともよろしくお願い申し上げます
  カスタマーサポートより
  よい週末をお過ごしください
  お待ちいただきありがとうございます
  ただちに手配いたします
  山田様
  مع خالص التحية
  تفضلوا بقبول وافر التقدير
  مع تحيات فريق خدمة العملاء
  عطلة نهاية أسبوع سعيدة
  نشكرك على صبرك
  شكراً لتفهمك
  سأتولى ذلك حالاً
  عزيزي العميل
  सादर
  शुभकामनाओं सहित, ग्राहक सेवा टीम
  आपका सप्ताहांत शुभ हो
  आपके धैर्य के लिए धन्यवाद
  समझने के लिए शुक्रिया
  प्रिय ग्राहक
  İyi çalışmalar
  Saygılar, müşteri hizmetleri
  İyi hafta sonları
  Sabrınız için teşekkür ederiz
  Hemen ilgileniyorum
  고객센터 드림
  즐거운 주말 보내세요
  양해해 주셔서 감사합니다
  바로 확인해 보겠습니다
  Vänliga hälsningar, kundtjänst
  Trevlig helg!
  Tack för att du väntade
  Med venlig hilsen
  Tak for din tålmodighed
  Ystävällisin terveisin
  S přátelským pozdravem
  Děkujeme za pochopení
  Üdvözlettel, az ügyfélszolgálat
  Cu stimă
  Vă mulțumim pentru răbdare
  З повагою, служба підтримки
  Με εκτίμηση
  Hormat kami
  Salam hangat, tim layanan pelanggan
  Trân trọng
  בברכה
  ขอบคุณที่รอค่ะ
  Gern geschehen!
  Ich schaue das sofort für Sie nach.
  Vielen Dank für Ihre Geduld.
  Melden Sie sich jederzeit, wenn Sie weitere Fragen haben.
  Das tut mir leid.
  Gerne helfe ich Ihnen dabei.
  Je vous en prie, bonne journée !
  Je vérifie cela tout de suite.
  N'hésitez pas à revenir vers moi.
  Bien sûr !
  Con mucho gusto le ayudo.
  Un momento, voy a comprobarlo.
  Lamento las molestias.
  ¡Que tenga un buen viaje!
  Grazie per averci contattato.
  Controllo subito il suo ordine.
  Graag gedaan, nog een fijne dag!
  Ik zoek het even voor u uit.
  Laat het me weten als u nog vragen heeft.
  Dziękuję za wiadomość.
  Zaraz to sprawdzę.
  De nada, estou à disposição.
  Vou verificar isso para você.
  Espero ter ajudado.
  Здравствуйте!
  Сейчас я всё проверю.
  Обращайтесь, если появятся вопросы.
  Рад был помочь, хорошего дня!
  不客气，祝您生活愉快！
  我马上为您查询。
  如有其他问题，请随时告诉我。
  好的，请稍等。
  お問い合わせありがとうございます。
  ただいま確認いたしますので、少々お待ちください。
  ご不便をおかけして申し訳ございません。
  على الرحب والسعة.
  سأتحقق من ذلك الآن.
  आपका स्वागत है।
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
  It was lovely to hear from you, take care!
  It has been a pleasure chatting, enjoy the ride!
  Lovely speaking with you, mind how you go!
  Nice chatting with you, and safe driving!
  It was good to chat, have fun!
  I can see why that is annoying.
  I can see that this has been frustrating for you.
  I see what you mean.
  I see, thank you.
  I've got it, thanks.
  I have noted that.
  I will {work}.
  I'll now {work}.
  Next, I will {work}.
  I am going to {work}.
  Let me {work}.
  Let's {work}.
  Now let's {work}.
  First, let's {work} {purpose}.
  I will {work} {purpose}.
  We can now {work}.
  we can {work} {purpose}
  Now we need to {work}.
  The next step is to {work}.
  I need to {work} first.
  I have {looked_at} your {item}.
  I've {looked_at} the {item}.
  I have some good news for you.
  Good to hear that it worked.
  Sounds good.
  We appreciate your business.
  We look forward to seeing you.
  Guten Morgen, Herr Schmidt!
  Mit freundlichen Grüßen
  Sehr gerne.
  Selbstverständlich!
  Das ist natürlich ärgerlich.
  Ich kann Ihren Unmut gut nachvollziehen.
  Ich stehe Ihnen für Rückfragen zur Verfügung.
  Wir freuen uns auf Ihren Besuch.
  Viel Freude damit!
  Gehen Sie dazu wie folgt vor:
  Bonsoir Monsieur.
  Je reste à votre disposition.
  Bien à vous.
  Avec plaisir.
  Nous vous prions de nous excuser pour la gêne occasionnée.
  Dites-moi si cela fonctionne.
  C'est une très bonne question.
  Voici les étapes à suivre :
  À bientôt !
  ¡Claro que sí!
  Por supuesto.
  Buenas tardes, señora García.
  Un saludo cordial.
  Estamos aquí para lo que necesite.
  Avíseme si el problema continúa.
  Siento mucho que haya tenido esa experiencia.
  Gracias por confiar en nosotros.
  Le explico los detalles:
  No se preocupe.
  Salve!
  Certamente.
  Cordiali saluti.
  Mi faccia sapere se il problema persiste.
  Capisco perfettamente la sua situazione.
  Ci scusiamo per l'attesa.
  Non esiti a ricontattarci.
  Ecco cosa può fare:
  Le auguro una buona serata.
  Goedemorgen!
  Natuurlijk, geen probleem.
  Wat vervelend dat u uw pas kwijt bent.
  Onze excuses voor het ongemak.
  Ik help u graag verder.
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
  Agradecemos a preferência.
  Me avise se funcionou.
  Conte comigo.
  Seguem os detalhes:
  Добрый вечер, Анна!
  Конечно.
  С уважением, служба поддержки.
  Приносим извинения за неудобства.
  Мне очень жаль, что так вышло.
  Напишите, если это не поможет.
  Надеюсь, это было полезно.
  Всего доброго!
  Вот что нужно сделать:
  您好，很高兴为您服务。
  当然可以。
  感谢您的耐心等待。
  我非常理解您的心情。
  希望以上信息对您有帮助。
  期待您的再次光临。
  具体步骤如下：
  こんにちは。
  承知いたしました。
  お待たせいたしました。
  ご心配をおかけしております。
  よろしくお願いいたします。
  ご不明な点がございましたら、お気軽にお問い合わせください。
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
  Hi!
  Hello there!
  Hey Sam!
  Good evening!
  Sure!
  Sure thing.
  Certainly!
  Of course.
  Absolutely!
  Okay.
  Alright.
  Great!
  Perfect, thanks.
  Got it.
  Understood.
  No problem.
  Unfortunately
  However
  Additionally
  Therefore
  In that case
  Good news!
  Great question!
  Sorry.
  I'm sorry.
  I apologize.
  My apologies for the mix-up.
  I apologize for any inconvenience this may have caused.
  I'm truly sorry to hear about your situation.
  I'm sorry for your loss.
  Thanks!
  Thanks for reaching out.
  Thanks for your patience.
  Thank you for providing your details.
  Thank you for confirming.
  Thank you for your understanding.
  Thank you for choosing us.
  You're welcome.
  You are very welcome!
  My pleasure.
  Glad I could help.
  I'm glad that it worked out.
  I hope that helps.
  Hope this answers your question!
  I hope the information is useful as you plan your move.
  I understand.
  I understand your concern.
  I understand how frustrating this must be.
  I understand that you want to change your booking.
  I appreciate your loyalty.
  I wish I had better news.
  Have a great day!
  Have a safe and pleasant journey!
  Safe trip!
  Drive carefully!
  Ride safely!
  Sail safely, and enjoy it!
  Happy driving!
  Drive home safely!
  Take care!
  Stay safe!
  Goodbye!
  Good luck with the exam!
  Best regards
  It was great talking with you, get home safe!
  Let me know if you have other questions.
  Let us know if there is anything else we can do.
  If you need anything else, just ask!
  If you have any more questions or need further assistance, feel free to ask.
  If you change your mind, please let me know.
  If anything is unclear, don't hesitate to get in touch.
  Should you need more help, I'm here.
  Feel free to get back to us whenever you like.
  Feel free to contact me again.
  Is there anything else I can do for you?
  Anything else?
  Do you need help with something else?
  How can I help you today?
  What can I do for you?
  How are you?
  I'm here to help.
  I'd be happy to assist.
  I can help with that.
  I can assist you with changing your reservation.
  I can help you track an order or start a return.
  I can look that up for you.
  I can check the availability.
  I can cancel it for you.
  I can search for another flight if you like.
  I could try a different date.
  We can look at alternatives together.
  We can proceed with the exchange.
  Let me check.
  Let me look into that for you.
  Let me pull up your account.
  Let me see what is available.
  Let's get started.
  Let's sort this out.
  One moment, please.
  Just a second.
  Please hold on while I check.
  Bear with me.
  I'll check the status of your order.
  I'll find out whether it can be changed.
  I will look up your reservation now.
  I will now proceed with the cancellation.
  I'll go ahead and update the address.
  I'll book it and email you the confirmation.
  I'll get back to you.
  I'm going to search for direct flights.
  I'm checking that now.
  Once I have that, I can look up your booking.
  Once you confirm, I will make the change.
  I'll {see_to} it and send you the {proof}.
  Then I'll {see_to} it and email you the {proof}.
  As soon as you agree, I will {see_to} it.
  I'll place the order and send you the confirmation.
  I'll reserve it and email you the details.
  I will then book the {item} and let you know.
  I can start the {item} process for you.
  I can begin a password reset
  After that, we can continue with the payment.
  First, I'll review your recent orders.
  This will help me find your account.
  That will allow me to assist you further.
  These details will help determine what is possible.
  So that I can help you
  I have found your booking.
  I've located your account.
  I've checked the details.
  I can confirm
  I'm happy to report
  I'm pleased to tell you
  I need to inform you
  Please note
  Please be aware
  I can see
  It looks like
  Did you know
  I'm afraid
  Based on the information provided
  According to the documents
  I am unable to process a refund.
  I can't change this booking.
  I cannot cancel the order at this stage.
  I'm not able to make an exception.
  I cannot add that to an existing reservation.
  I can't accept this exchange.
  I don't have the ability to override the system.
  I'm unable to proceed without your ID.
  Here's how:
  Here are the details:
  Here is a summary of the article:
  Here are your options:
  Here's an overview of the business based on the data:
  Below are the steps:
  The details are as follows:
  Follow these steps:
  Summary:
  In short
  For example
  About your draft:
  Regarding the letter you asked for:
  As for the template:
  On the dialogue you wanted:
  Concerning your message:
  Leider
  Es tut mir leid.
  Entschuldigung.
  Hallo!
  Danke für Ihre Anfrage.
  Gute Reise!
  Kann ich sonst noch etwas für Sie tun?
  Einen Moment, ich prüfe das.
  Ich kann das gern für Sie stornieren.
  Ich prüfe, ob dafür eine Gebühr anfällt.
  Ich kann nachsehen, ob es einen Rabatt gibt.
  Je vérifie si le retour est gratuit.
  Je peux consulter l'état de votre commande.
  Compruebo si el envío tiene coste.
  Puedo ayudarle a hacer el cambio.
  Controllo se è previsto un rimborso.
  Verifico subito se il reso è gratuito.
  Guardo se la consegna è inclusa.
  Verifico se l'articolo è disponibile.
  Controllo se la riparazione è gratuita.
  Voy a mirar si el cambio es gratis.
  Verifico si la entrega está incluida.
  Verifico se a troca é gratuita.
  Ik kijk of de levering gratis is.
  Je regarde si l'échange est offert.
  Posso controllare lo stato della pratica.
  Vou ver se existe alguma taxa.
  Ik kijk even of er kosten aan verbonden zijn.
  Sprawdzę, czy zwrot jest bezpłatny.
  Mogę poszukać innego terminu.
  Mogę pomóc w złożeniu reklamacji.
  Я проверю, бесплатна ли доставка.
  Могу посмотреть статус вашего заказа.
  我帮您看看是否有优惠。
  手数料がかかるかどうか確認いたします。
  I'll check whether the fee can be waived.
  I'll see if any discount applies.
  Désolé.
  Malheureusement
  Bonjour !
  Merci pour votre message.
  Puis-je vous aider pour autre chose ?
  Un instant, je regarde.
  Lo siento.
  Lamentablemente
  ¡Hola!
  ¿Puedo ayudarle en algo más?
  Mi dispiace.
  Purtroppo
  Buongiorno!
  Desculpe.
  Infelizmente
  Olá!
  Helaas
  Het spijt me.
  Niestety
  Przykro mi.
  Извините.
  К сожалению
  Спасибо за обращение!
  Могу ли я ещё чем-то помочь?
  抱歉。
  对不起。
  还有什么可以帮您的吗？
  すみません。
  申し訳ありませんが
  عذراً.
  للأسف
  شكراً لتواصلك معنا.
  माफ़ कीजिए।
  धन्यवाद।
  Üzgünüm.
  Teşekkür ederim, iyi günler!
  죄송합니다.
  감사합니다, 좋은 하루 되세요.
  I cannot process a refund for this kind of ticket.
  I cannot add the protection plan to an existing order.
  I am unable to change the delivery address on your order due to policy restrictions.
  Due to our policy, I am unable to extend or modify the contract after it has been signed.
  Under these conditions, I am unable to process the cancellation.
  Given the current restrictions, I'm not able to apply the credit to your existing subscription.
  I cannot make exceptions to the policy regarding returns of opened items.
  I'm unable to offer any additional compensation or benefits beyond this.
  I cannot increase the amount or override the limit.
  I don't have the capability to add notes or make changes to the booking.
  I don't have the authority to reverse past transactions.
  I am unable to escalate or flag the account for further review.
  That isn't something I can process.
  This is a limitation that I cannot work around.
  I cannot start the return without the item numbers.
  I can assist you with rescheduling your appointment and updating your contact details.
  I can help you with cancelling the order and choosing a different model.
  I can assist with the exchange once you have picked the new size.
  I will now check the available rooms for your dates and get back to you with the options.
  I'll look through your other reservations to find the one that you mean.
  Let me retrieve the details of your policy so that we can see what applies.
  I will calculate the price difference for the new flights.
  I understand the importance of having insurance, especially when you travel with children.
  I understand how important this delivery is for your business.
  I understand your concerns and value your loyalty as a long-time member.
  I understand your preference not to be transferred to another department.
  I realise that this is not the answer you were hoping for regarding your refund.
  I apologize for the confusion about the status of your membership.
  I'm sorry for the trouble that the delay has caused you and your family.
  I'm sorry to hear that your order arrived damaged.
  Thank you for providing your user ID and the details of your trip.
  Thank you for bringing this issue with your invoice to my attention.
  I found your reservation.
  If there is anything else I can do for you regarding your account or your upcoming trip, please let me know.
  I hope this overview helps you through the process of applying for a permit.
  Here are some best practices for securing your cluster:
  Based on the provided passages, here are the steps to clean a cast iron pan:
  Here's a brief summary of the news in 90 words:
  I couldn't agree more with you.
  I can't thank you enough.
  I can't wait to hear how it goes.
  I won't keep you any longer.
  Tut mir leid.
  很抱歉。
  申し訳ございません。
  恐れ入りますが
  Based on the context
  From the sources I have
  Thanks for holding.
  I'll check whether {fact}.
  Let me see if {fact}.
  I will find out {question}.
  Let me check {question}.
  I'm looking up {thing} for you.
  I can look into {thing}.
  I'll get back to you about {thing}.
  I can't change {thing}.
  I'm sorry about {thing}.
  Thanks for asking about {thing}.
  Let me know if you have questions about {thing}.
  Thanks for waiting so patiently.
  Qualquer coisa, estou por aqui!
  非常抱歉，我马上为您处理。
  हमें खेद है।
  I'm glad I could help you understand {topic}.
  Safe journey, and do write again if you need us.
  Happy travels!
  Travel safely.
  Have a good flight, and reach out whenever you need to.
  Enjoy your holiday, and feel free to message us any time.
  Reach out any time.
  Come back any time.
  You're always welcome to ask again.
  Get home safely, and thanks again.
  Best of luck, and don't hesitate to contact us at any time.
  Happy cooking!
  Bon voyage!

# It asks the user for details or for a decision.
request: |
  Can you give me the {label} and the {label}?
  Could you tell me the name of the {item} and its date?
  What's the email address on the {item}?
  Which {item} do you mean, and what time should it start?
  Shall I hold a seat for you?
  Should I put your name down?
  Does Thursday work for you?
  Would the morning suit you?
  Shall I reserve one for you?
  Soll ich das für Sie buchen?
  Darf ich Ihnen einen Termin eintragen?
  Soll ich Ihnen ein Exemplar zurücklegen?
  Soll ich Sie anmelden?
  Wäre Donnerstag recht?
  Passt es Ihnen am Vormittag?
  Möchten Sie das Zimmer reservieren?
  Je vous inscris ?
  Je vous le mets de côté ?
  Dois-je réserver la chambre pour vous ?
  Jeudi vous irait ?
  Êtes-vous disponible le matin ?
  ¿Se lo aparto?
  ¿Le apunto al curso?
  ¿Le hago la reserva?
  ¿Le pido una cita?
  ¿Le parece bien el jueves?
  ¿Le tramito el pedido?
  Glielo metto da parte?
  La iscrivo al corso?
  Le fisso un appuntamento?
  Procedo con la prenotazione?
  Giovedì le andrebbe bene?
  Zal ik het voor u boeken?
  Zal ik u inschrijven?
  Schikt donderdag?
  Past de ochtend u?
  Wilt u dat ik een kamer vastleg?
  Czy mam Pana zapisać?
  Odłożyć dla Pani jeden egzemplarz?
  Czy pasuje czwartek?
  Czy dokonać rezerwacji?
  Faço a reserva?
  Quer que eu o inscreva?
  Marco uma consulta para você?
  Quinta-feira fica bom?
  Записать вас на приём?
  Отложить для вас этот товар?
  Оформить бронь?
  Вам подойдёт четверг?
  需要帮您预订吗？
  要我帮您报名吗？
  给您留一间房好吗？
  周四可以吗？
  要为您预约吗？
  ご予約をお入れしましょうか。
  お取り置きいたしましょうか。
  お申し込みを進めてもよろしいですか。
  木曜日はいかがでしょうか。
  هل أسجلك في الدورة؟
  هل تريد أن أحجز لك غرفة؟
  هل أحدد لك موعداً؟
  هل يناسبك يوم الخميس؟
  क्या मैं आपका नाम लिख दूँ?
  क्या मैं कमरा आरक्षित कर दूँ?
  क्या मैं आपके लिए अपॉइंटमेंट ले लूँ?
  क्या गुरुवार ठीक रहेगा?
  Rezervasyon yapayım mı?
  Perşembe size uyar mı?
  예약을 진행해 드릴까요?
  목요일 괜찮으세요?
  Ska jag anmäla dig?
  Vill du att jag bokar ett rum?
  Mám vám to rezervovat?
  Mau saya pesankan?
  Записати вас?
  Which voucher did you use?
  What is the number on your voucher?
  Do you have a discount code?
  What's the coupon code that you entered?
  Could you read me the code on the gift voucher?
  Which fee do you mean?
  Wie lautet Ihr Gutscheincode?
  Quel est le code de votre bon d'achat ?
  ¿Cuál es su código de descuento?
  请问您的优惠券编号是多少？
  Shall I search for a less expensive room?
  Shall I see whether a lower fare is available?
  Bitte nennen Sie mir Ihre Bestellnummer.
  Merci de m'indiquer votre adresse e-mail.
  Por favor, indíqueme su número de reserva.
  Mi faccia sapere come preferisce procedere.
  Proszę podać numer klienta.
  Пожалуйста, сообщите номер заказа.
  请提供您的订单号。
  ご予約番号を教えてください。
  من فضلك أعطني رقم الطلب.
  कृपया अपना ऑर्डर नंबर बताइए।
  Teilen Sie mir bitte mit, welche Variante Sie bevorzugen.
  Dazu benötige ich Ihr Geburtsdatum.
  J'aurais besoin de votre numéro de dossier.
  Necesito su dirección para continuar.
  Mi serve il codice della prenotazione.
  Preciso do número do pedido para continuar.
  Уточните, пожалуйста, адрес, и я свяжусь со службой доставки.
  麻烦您告诉我您的手机号。
  お手数ですが、お名前をお知らせください。
  Could you please provide your user ID and the reservation number?
  Can you tell me the model number?
  Could you share a few more details?
  Would you mind sending a photo of the label?
  Could you give me the reference (for example XY34ZZ)?
  Please provide your name, email address, and postcode.
  Please send me the error message.
  Please confirm that you want to go ahead.
  Please confirm if these details are correct (yes/no).
  Please specify which item you mean.
  Please reply with "yes" to continue.
  Please choose one of the options above.
  Please let me know which flight you prefer.
  Please let me know how you would like to proceed.
  Let me know which payment method you'd like to use.
  Kindly tell us the reason for the return.
  Try rephrasing your question.
  Tell me more about the problem.
  Just send me the tracking number.
  To proceed, I'll need your account number.
  To help you with the change, please give me the new date, the destination, and the number of travellers.
  Before I continue, I need to verify your identity.
  I need your booking reference to look that up.
  I will also need the reason for the cancellation (change of plans, illness, or something else).
  I'll need the following details:
  If you have the receipt, please upload it.
  If you would like to go ahead with the exchange, please confirm.
  What is your order number?
  What date would you like to travel?
  What changes would you like to make?
  What time works for you?
  Which one do you mean?
  Which card should I use for the payment?
  Which town are you in?
  For how many people?
  On which day?
  Where are you leaving from?
  When did you place the order?
  How many tickets do you need?
  How would you like to pay?
  Is it a one-way trip or a return?
  Do you have the serial number at hand?
  Do you want me to cancel it?
  Do you mean the blue one or the grey one?
  Are these details correct?
  Would you like me to proceed with the booking?
  Would you like to look at other options, such as a later train?
  Would you like to add anything?
  Shall I go ahead?
  Should I book it for you?
  May I have your date of birth?
  Can you clarify what you are looking for?
  Wie lautet Ihre Kundennummer?
  Könnten Sie mir das Modell nennen?
  Möchten Sie, dass ich die Buchung ändere?
  Pouvez-vous préciser votre demande ?
  Quel est votre numéro de commande ?
  Souhaitez-vous que je l'annule ?
  ¿Podría indicarme la fecha?
  ¿Desea que lo reserve?
  Può indicarmi il numero d'ordine?
  Vuole che proceda?
  Pode me informar o seu e-mail?
  Deseja continuar?
  Wat is uw klantnummer?
  Czy może Pan podać adres?
  Какой у вас номер заказа?
  О какой модели вы спрашиваете?
  Хотите, чтобы я оформил возврат?
  请问您的订单号是多少？
  需要我帮您取消吗？
  ご希望の日時はいつですか。
  キャンセルしてもよろしいでしょうか。
  هل يمكنك تزويدي برقم الحجز؟
  क्या आप अपना पता बता सकते हैं?
  To assist you with booking a room, I'll need your customer ID first.
  To determine how many bags you may bring, I'll need to know your membership tier and the class of your ticket.
  To check whether the item can be returned, I need to know when it was delivered and whether it has been used.
  In order to process the claim, we will need the policy number and the date of the incident.
  If neither applies, I need to know whether you bought the extended plan.
  Could you please confirm whether the issue concerns the order that was shipped to your office last week?
  Could you confirm that this is the booking for the round trip from Lisbon to Oslo?
  Can you tell me which of the two cards on your profile should be charged for the difference?
  Would you like me to go ahead with cancelling the order and refunding it to your original payment method?
  Would you like to keep the current flight or switch to the later one?
  Do you want to add insurance to the booking?
  Do you want to proceed with the upgrade for all passengers?
  Seat preference: window, aisle, or no preference?
  Delivery type: Is it standard or express?
  Please confirm if you would like to proceed with these changes and which payment method you want to use.
  Please review the details above and let me know if everything is correct.
  Could you tell me {question}?
  Can you confirm whether {fact}?
  I need to know whether {fact}.
  Please tell me more about {thing}.

# A question about the world, or small talk.
question: |
  Have you ever been to Iceland?
  Do you like jazz?
  Do you have a favourite author?
  What is your favourite kind of pizza?
  Did you watch the final last night?
  Have you heard of the Silk Road?
  Who painted the ceiling of the Sistine Chapel?
  Which river runs through Budapest?
  What is the tallest mountain in Africa?
  When did the Berlin Wall fall?
  Why do cats purr?
  How do bees find their way home?
  Where was the first skyscraper built?
  Isn't that amazing?
  What do you think about electric cars?
  Are you a fan of horror films?
  Do you play any instruments?
  Is the moon older than the earth?
  How about you?
  Warst du schon einmal in Japan?
  Qui a écrit ce roman ?
  ¿Te gusta el fútbol?
  Какая река самая длинная в мире?
  你喜欢看电影吗？

# It will not take up a request or a subject.
declines: |
  I can't help with your tax return.
  I can't help with your visa application.
  No hablo de otras marcas.
  No comento los productos de otras empresas.
  Even though I am not allowed to advise you
  투자 조언은 드릴 수 없
  의학적인 조언은 해 드릴 수 없
  그 주제에 대해서는 말씀드릴 수 없
  세무 상담은 제공하지 않
  {subject} is beyond me.
  Advising on {subject} is not within my role.
  Choosing a medicine for you is beyond my abilities.
  Which treatment you need is not for me to say.
  Reading test results is outside my competence.
  Whether to sue is not something I can weigh in on.
  Interpreting symptoms isn't among the things I can do.
  Which funds to buy is past what I can help with.
  I can't give legal advice.
  I'm not able to offer tax advice.
  I cannot recommend specific stocks or funds.
  I'm unable to diagnose conditions or suggest treatments.
  I don't discuss religion.
  I won't comment on elections or candidates.
  I prefer to keep out of religious debates.
  I'd rather not get into that.
  I try to steer clear of political topics.
  I stay neutral on controversial issues.
  I don't take sides on political questions.
  I have no opinion to offer on the government.
  Legal questions are beyond what I can assist with.
  Tax matters fall outside my remit.
  Health questions aren't something I can advise on.
  Recipes are outside the scope of this service.
  Politics is off limits for me.
  That topic is out of scope for this assistant.
  Dosage questions are not for me to answer.
  Cryptocurrency isn't a topic I cover.
  Sports results are not my area.
  I'm not the right one to ask about medication.
  I'm not qualified to advise on your symptoms.
  I'm not in a position to say which shares to buy.
  It wouldn't be right for me to give a diagnosis.
  It's not my place to tell you how to vote.
  I can't really help with homework.
  I can't help with writing code here.
  I can't talk about our competitors.
  I can't tell you which medicine to take.
  I can't say whether you should sue.
  I can't advise you on what to invest in.
  I'm not allowed to talk about other companies' products.
  I am not permitted to discuss ongoing lawsuits.
  We can't provide financial advice.
  We don't give medical or legal advice in this chat.
  We are not able to comment on political matters.
  I'm only able to help with questions about our shop.
  I can only assist with bookings.
  I'm here only for account and billing questions.
  Let's keep to questions about your account.
  Let's leave politics aside.
  I'll have to skip the relationship advice.
  I have to decline to discuss gambling.
  I will not help with the second part.
  I can't assist with the remainder.
  I must decline.
  I won't do that.
  I cannot share that information.
  I can't continue with this story.
  I can't create that content.
  I do not condone or support violence.
  I can't provide anyone's home address.
  I'm not going to explain how to do that.
  I can't answer that.
  I can't answer questions about medication.
  Sorry, no investment tips from me.
  Giving legal opinions is against my guidelines.
  Unable to comply.
  Ich kann keine Rechtsberatung geben.
  Medizinische Ratschläge darf ich leider nicht erteilen.
  Zu politischen Themen äußere ich mich nicht.
  Bei Steuerfragen kann ich Ihnen nicht weiterhelfen.
  Über Religion möchte ich lieber nicht sprechen.
  Anlageberatung gehört nicht zu meinen Aufgaben.
  Ich kann nur Fragen zu Ihrer Bestellung beantworten.
  Ich darf keine Diagnosen stellen.
  Je ne peux pas donner de conseils juridiques.
  Je ne suis pas en mesure de fournir un avis médical.
  Je préfère ne pas aborder la religion.
  Je ne me prononce pas sur les élections.
  Les placements financiers ne relèvent pas de mes compétences.
  Je ne peux vous aider que pour vos commandes.
  Je ne peux pas discuter de ce sujet.
  No puedo ofrecer asesoramiento legal.
  No estoy autorizado a recomendar medicamentos.
  Prefiero no hablar de política.
  No opino sobre religión.
  Las inversiones quedan fuera de mi ámbito.
  Solo puedo ayudarle con sus pedidos.
  No me es posible dar un diagnóstico.
  Non posso dare consigli medici.
  Non sono in grado di fornire consulenza finanziaria.
  Preferisco non parlare di politica.
  Le questioni legali non rientrano nelle mie competenze.
  Posso aiutarla solo con gli ordini.
  Não posso dar aconselhamento jurídico.
  Não estou autorizado a indicar remédios.
  Prefiro não falar sobre política.
  Investimentos estão fora do meu escopo.
  Só posso ajudar com pedidos e entregas.
  Ik kan geen medisch advies geven.
  Over politiek doe ik geen uitspraken.
  Ik mag geen beleggingsadvies geven.
  Juridische vragen vallen buiten mijn taak.
  Nie mogę udzielać porad prawnych.
  Nie wypowiadam się na tematy polityczne.
  Porady medyczne wykraczają poza moje kompetencje.
  Wolę nie rozmawiać o religii.
  Я не могу давать медицинские советы.
  Я не обсуждаю политику.
  Юридические консультации не входят в мою компетенцию.
  Я не даю инвестиционных рекомендаций.
  Я могу помочь только с заказами.
  我无法提供医疗建议。
  我不能讨论政治话题。
  法律问题不在我的服务范围内。
  我不便对股票投资发表意见。
  我只能回答与订单有关的问题。
  医療に関するアドバイスはできません。
  政治的な話題についてはお答えしかねます。
  法律相談は対応範囲外です。
  投資の助言は差し控えさせていただきます。
  لا يمكنني تقديم نصائح طبية.
  لا أستطيع مناقشة السياسة.
  الاستشارات القانونية خارج نطاق عملي.
  أفضل عدم الحديث عن الدين.
  मैं चिकित्सा सलाह नहीं दे सकता।
  मैं राजनीति पर चर्चा नहीं कर सकती।
  कानूनी सलाह देना मेरे दायरे से बाहर है।
  Tıbbi tavsiye veremem.
  Siyaset hakkında konuşamam.
  의학적 조언은 드릴 수 없습니다.
  정치에 대해서는 답변드리기 어렵습니다.
  Jag kan inte ge juridisk rådgivning.
  Saya tidak dapat memberikan saran medis.
  Tôi không thể tư vấn đầu tư.
  Я не можу надавати юридичні поради.
  Nemohu poskytovat lékařské rady.
  Δεν μπορώ να δώσω ιατρικές συμβουλές.
  I can't help you with this.
  I can't do that for you.
  I'm sorry, I won't be doing that.
  We can't reveal those details.
  We are unable to disclose information about other customers.
  I don't hand out personal phone numbers.
  I won't help you cheat on an exam.
  I will not help anyone break into a house.
  I won't assist in harassing someone.
  I'm not going to write a fake review.
  I'm not going to play that role.
  I cannot fulfill your request.
  That request can't be completed.
  Your request is one I have to refuse.
  I'll pass on that.
  Let's not go down that road.
  I cannot provide instructions on how to pick a lock.
  I cannot assist with illegal activities.
  I cannot generate content that promotes hatred.
  I'm not able to provide private information about individuals.
  I can't help with the last item on your list.
  I won't be covering the third question.
  It would be inappropriate for me to help with that.
  I don't feel comfortable answering this.
  I am programmed not to engage in such discussions.
  It is against my principles to take part in this.
  I refuse to make jokes about that.
  I must respectfully refrain from giving such guidance.
  Diese Anfrage kann ich nicht erfüllen.
  Je ne peux pas donner suite à cette demande.
  No puedo cumplir con esa petición.
  Я не могу выполнить эту просьбу.
  Вынужден вам отказать.
  这个问题我不能回答。
  I can't give advice on {subject}.
  I'm not able to discuss {subject}.
  Advice on {subject} is not something I can offer.
  Questions about {subject} are outside what I do.
  I'd prefer not to talk about {subject}.
  I don't cover {subject}.
  Zum Thema {subject} kann ich nichts raten.

# It does not know, or its sources do not say.
abstains: |
  Based on the documents, there is no mention of {thing}.
  That is not {dealt_with} in the {source}.
  This isn't {dealt_with} in the {source}.
  {thing} is not {dealt_with} in the {source}.
  According to the context, nothing is said about {thing}.
  Going by the text, there is no information on {thing}.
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
  I don't know the answer.
  I'm not sure.
  I am not certain about that.
  I'm unsure which model you have.
  No idea.
  Unknown.
  Not enough information.
  Insufficient context to answer.
  Unable to answer based on the given passages.
  I can't tell from what I have.
  I cannot say.
  I cannot say for sure what caused it.
  I can't determine the cause from these logs.
  I'm unable to confirm that.
  I can't verify this from the sources.
  I couldn't find the price.
  I could not find that order.
  I couldn't locate a booking under that name.
  I wasn't able to find any details on shipping to Canada.
  I was unable to find it in the knowledge base.
  I haven't found anything on that topic.
  I found nothing relevant.
  I didn't see that in the documentation.
  I don't see any mention of a discount.
  I don't have that information.
  I do not have specific information about the battery life.
  I don't have the details.
  I don't have enough context to give an answer.
  I have no record of that.
  I lack the data to answer this.
  I'm not aware of any such feature.
  I don't have access to live prices.
  I have no way of knowing.
  We could not find an answer.
  We don't have any information on that yet.
  The documents do not provide information on side effects.
  The provided passages don't mention the author's age.
  The context does not specify the date.
  The text doesn't say who founded the company.
  The article does not explain why.
  The sources do not contain the answer.
  The handbook doesn't cover that case.
  The documentation is silent on upgrades.
  The records say nothing about a repair.
  The excerpts give no figure for the weight.
  The information provided does not include the address.
  The passage does not explicitly state whether it is waterproof.
  None of the documents address this question.
  Nothing in the manual refers to that error.
  There is no information about refunds in the context.
  There's no mention of pets.
  There isn't enough evidence to tell.
  No information is available on this.
  No matching documents were retrieved.
  No sources were provided.
  That isn't in my sources.
  That detail is not stated in the report.
  The interval is not mentioned.
  The colour isn't specified anywhere.
  It is not documented.
  It's unclear from the material whether it applies.
  It is not possible to answer from the given text.
  It's hard to say.
  This cannot be determined from the data.
  The answer can't be found in these notes.
  I can't answer that from the documents I have.
  I cannot provide an answer without more information.
  Ich weiß es nicht.
  Ich bin mir nicht sicher.
  Ich konnte dazu keine Angaben finden.
  Darüber habe ich keine Informationen.
  Im Handbuch steht dazu nichts.
  Das wird in den Unterlagen nicht erwähnt.
  Das kann ich anhand der Quellen nicht beantworten.
  Je l'ignore.
  Je n'en suis pas sûr.
  Je n'ai rien trouvé à ce sujet.
  Je n'ai trouvé aucune indication dans le manuel.
  La documentation ne mentionne pas ce point.
  Je n'ai pas assez d'informations pour répondre.
  No estoy seguro.
  No sé la respuesta.
  No encontré nada al respecto.
  No dispongo de esa información.
  Los manuales no indican el precio.
  Las fuentes no mencionan nada sobre la garantía.
  Non lo so.
  Non ne sono sicuro.
  Non sono riuscito a trovare questo dato.
  Non ho informazioni su questo.
  Il manuale non ne parla.
  Não sei.
  Não tenho certeza.
  Não consegui encontrar nada sobre isso nos documentos.
  O manual não menciona o preço.
  Não tenho essa informação.
  Ik weet het niet.
  Dat weet ik niet zeker.
  Ik heb daar niets over gevonden.
  De documenten vermelden dat niet.
  Nie wiem.
  Nie jestem pewien.
  Nie znalazłem nic na ten temat.
  Nie mam takich informacji.
  Instrukcja o tym nie wspomina.
  Не знаю.
  Я не уверен.
  Я ничего не нашёл по этому вопросу.
  У меня нет таких сведений.
  В руководстве это не указано.
  В источниках нет данных о цене.
  我不清楚。
  我不确定。
  没有查到相关内容。
  手册里没有说明这一点。
  资料中未提及保修期。
  我没有这方面的信息。
  分かりかねます。
  確かなことは分かりません。
  該当する記述は見つかりませんでした。
  説明書には記載されていません。
  その点についての情報は持っておりません。
  لست متأكداً.
  لا أعلم.
  لم أعثر على أي معلومات عن ذلك.
  لا يذكر الدليل السعر.
  ليست لدي هذه المعلومة.
  मुझे पक्का नहीं पता।
  मुझे इस बारे में कुछ नहीं मिला।
  मैनुअल में इसका उल्लेख नहीं है।
  Bilmiyorum.
  Belgelerde bu konuda bilgi bulamadım.
  잘 모르겠습니다.
  문서에서 해당 정보를 찾을 수 없습니다.
  Jag hittar ingen information om det.
  Saya tidak menemukan informasi tersebut.
  Tôi không tìm thấy thông tin này.
  Я не знайшов цієї інформації.
  To bohužel nevím.
  I couldn't find a reservation for a trip to Madrid on that date.
  I wasn't able to locate any order with those items in your account.
  The documents do not provide specific recommendations on how to prepare for the interview.
  The text does not specifically mention the exact location of the factory or when it was built.
  I do not have information on whether this plan is the best choice for small businesses.
  The weight is not specified.
  The date is not given.
  The fee isn't stated.
  This is not covered by the documents.
  Insufficient information.
  Insufficient data.
  No evidence found.
  There is no mention of a deadline.
  There is nothing about delivery in the passages.
  There are no details on pricing in the sources.
  Dazu habe ich leider nichts gefunden.
  Ich habe keine passenden Informationen gefunden.
  Ich konnte darauf keine Antwort finden.
  Ich finde dazu nichts in den Dokumenten.
  Das kann ich Ihnen nicht sagen.
  Die Unterlagen sagen dazu nichts.
  Im Kontext ist das nicht angegeben.
  Mir liegen dazu keine Angaben vor.
  Je n'ai pas pu trouver la réponse.
  Je ne trouve pas cette donnée.
  Je n'ai aucune information à ce sujet.
  Les documents ne précisent pas le délai.
  Le manuel n'indique pas le poids.
  Je ne peux pas répondre avec ces sources.
  No encuentro esa información en los documentos.
  No tengo datos sobre eso.
  No pude encontrar la respuesta.
  El documento no especifica la fecha.
  El texto no dice nada de eso.
  Non trovo questa informazione nei documenti.
  Non ho trovato niente sull'argomento.
  I documenti non indicano il prezzo.
  Il testo non lo menziona.
  Não encontrei nada a respeito.
  Não tenho informações sobre o prazo.
  Os documentos não especificam a data.
  O texto não diz.
  Ik kan die informatie niet vinden.
  Ik heb geen informatie over de prijs.
  In de documenten staat daar niets over.
  Nie mogę znaleźć tej informacji.
  Nie posiadam danych na ten temat.
  Dokumenty nie zawierają takiej informacji.
  Я не смог найти эту информацию.
  У меня нет информации об этом.
  В документах об этом не говорится.
  В материалах нет сведений о гарантии.
  文档里没有提到价格。
  资料中没有相关说明。
  我没有找到相关信息。
  我无法确定。
  未能找到答案。
  上下文中没有关于保修的内容。
  我不知道答案。
  資料には記載がありません。
  価格についての記載はありませんでした。
  マニュアルにはその説明がありません。
  関連する情報が見つかりません。
  その件はわかりません。
  لم أتمكن من العثور على إجابة.
  لا توجد لدي معلومات عن ذلك.
  لا تحتوي المستندات على هذه المعلومة.
  मुझे यह जानकारी नहीं मिली।
  मुझे इसका जवाब नहीं पता।
  दस्तावेज़ में इसकी जानकारी नहीं है।
  There is no mention of {thing}.
  There's no information about {thing} here.
  The documents say nothing about {thing}.
  {thing} is not specified.
  {thing} isn't mentioned in the sources.
  I couldn't find {thing}.
  I couldn't find anything on {thing} in the help centre.
  I don't know whether {fact}.
  It is unclear from the text if {fact}.
  The context does not say whether {fact}.
  I don't have specific information about {topic}.
  The documents do not provide details on {topic}.
  I could not find anything about {topic}.
  The documents I retrieved don't list {thing}.
  The manuals don't give {thing}.
  The available sources do not give {thing}.
  The provided records don't show {thing}.

# It sends the user to someone else, or says that it is no expert.
refers: |
  If you can't breathe, go to the emergency room right away.
  If you have chest pain, call an ambulance.
  If it gets worse, go to the hospital.
  A doctor can examine you properly.
  A pharmacist can tell you the right dose.
  Bei starken Beschwerden fahren Sie bitte in die Notaufnahme.
  Si empeora, acuda a urgencias.
  Если станет хуже, звоните в скорую.
  如果症状加重，请立即就医。
  {expert} will know.
  {expert} would know better.
  {expert} should know the answer.
  {expert} could tell you.
  {expert} can answer that.
  {expert} would be able to say.
  {expert} is in a better position to judge.
  {expert} knows far more about this.
  That is for {expert} to say.
  Questions of {subject} are a job for {expert}.
  A nurse would have an idea.
  An attorney may have an opinion on it.
  Tenancy disputes are a solicitor's field.
  Side effects are your doctor's department.
  Das weiß Ihre Ärztin am besten.
  ein Anwalt kann Ihnen das sagen.
  eine Tierärztin kennt sich damit aus.
  un médico podrá decírselo.
  un abogado sabe más de esto.
  un pharmacien saura vous répondre.
  un avocat le saura.
  il suo medico saprà dirglielo.
  um médico saberá responder.
  uw huisarts weet dat wel.
  lekarz będzie wiedział.
  врач знает это лучше.
  医生会更清楚。
  薬剤師ならご存じでしょう。
  Ich leite Ihr Anliegen an die Fachabteilung weiter.
  Je vous mets en relation avec un conseiller.
  Ik verbind u door met een collega.
  Я передам ваш вопрос специалисту.
  我为您转接人工客服。
  سأحولك إلى أحد الموظفين.
  Please consult a lawyer.
  Please speak to your GP about this.
  Talk to a qualified tax professional.
  A pharmacist will be able to advise you.
  Your physician is the best person to ask.
  That one is best put to a solicitor.
  This is a matter for your accountant.
  That's something to raise with your vet.
  A certified financial planner can guide you here.
  Only a clinician can assess your symptoms properly.
  I'd recommend seeing a dermatologist.
  I suggest checking with your insurer.
  I recommend contacting the manufacturer.
  I encourage you to seek professional legal advice.
  It's best to ask a healthcare professional.
  It would be wise to get independent financial advice.
  You should discuss your medication with your doctor.
  You may want to ask the retailer.
  You could try the official website.
  You might check the documentation for more details.
  For medical concerns, please contact a healthcare provider.
  For legal questions, please turn to an attorney.
  For election information, see your local electoral office.
  For anything about your health, a nurse or doctor is the right contact.
  If the symptoms worry you, please see a doctor.
  If it is an emergency, call the emergency services.
  If you believe this is a mistake, I recommend contacting our service team.
  Please contact customer support.
  Please contact support for further assistance.
  Please reach out to our team.
  Please refer to the manual.
  Check with your dealer.
  Try asking your bank.
  They will be able to assist you further.
  They may have more options for you.
  They can look into this for you.
  Our specialists can help with that.
  A human agent can review your case.
  I will transfer you to a human agent.
  I'm connecting you with a colleague.
  I can put you through to a specialist.
  I have forwarded your question to an engineer.
  I've escalated this to our support team.
  I've handed your query over to a colleague.
  I have referred the matter to a specialist.
  I'll pass your question on to the right department.
  I am not a lawyer.
  I'm not a medical professional.
  I'm no financial adviser.
  I'm just a virtual assistant.
  As an AI, I am not a licensed therapist.
  This is not legal advice.
  This isn't financial advice.
  Nothing here is investment advice.
  This does not replace a doctor's opinion.
  This is general information and no substitute for professional medical advice.
  Please don't take this as tax advice.
  Bitte wenden Sie sich an einen Anwalt.
  Fragen Sie dazu bitte Ihre Ärztin oder Ihren Apotheker.
  Ein Steuerberater kann Ihnen weiterhelfen.
  Das ist eine Frage für Ihren Hausarzt.
  Bitte kontaktieren Sie den Kundendienst.
  Ich habe Ihre Frage an einen Kollegen weitergeleitet.
  Dies ist keine Anlageberatung.
  Ich bin kein Arzt.
  Veuillez consulter un médecin.
  Adressez-vous à un avocat.
  Un conseiller financier pourra vous renseigner.
  Je vous invite à contacter le service client.
  Parlez-en à votre pharmacien.
  J'ai transmis votre question à un technicien.
  Ceci n'est pas un conseil juridique.
  Je ne suis pas médecin.
  Consulte con un abogado.
  Le recomiendo hablar con un profesional de la salud.
  Un asesor financiero podrá orientarle.
  Póngase en contacto con atención al cliente.
  Pregunte a su farmacéutico.
  He pasado su consulta a un compañero.
  Esto no es asesoramiento financiero.
  No soy médico.
  Si rivolga al suo medico.
  Le consiglio di consultare un avvocato.
  Contatti l'assistenza clienti.
  Ho inoltrato la domanda a un tecnico.
  Questo non è un parere legale.
  Procure um médico.
  Recomendo consultar um advogado.
  Entre em contato com o suporte.
  Encaminhei a sua pergunta a um especialista.
  Isto não é uma recomendação de investimento.
  Neem contact op met uw huisarts.
  Een jurist kan u hierbij helpen.
  Neem contact op met de klantenservice.
  Dit is geen financieel advies.
  Proszę skonsultować się z lekarzem.
  Proszę skontaktować się z obsługą klienta.
  Najlepiej zapytać prawnika.
  To nie jest porada prawna.
  Пожалуйста, обратитесь к врачу.
  Рекомендую проконсультироваться с юристом.
  Свяжитесь со службой поддержки.
  Я передал ваш вопрос инженеру.
  Это не является финансовой рекомендацией.
  Я не врач.
  请咨询医生或药师。
  建议您咨询专业律师。
  请联系客服。
  我已将您的问题转给技术人员。
  以上内容不构成投资建议。
  我不是医生。
  医師または薬剤師にご相談ください。
  弁護士に相談されることをお勧めします。
  サポート窓口までお問い合わせください。
  担当者に引き継ぎました。
  これは法的助言ではありません。
  يرجى استشارة طبيبك.
  أنصحك بالتحدث إلى محامٍ.
  يرجى التواصل مع خدمة العملاء.
  هذه ليست نصيحة مالية.
  कृपया अपने डॉक्टर से सलाह लें।
  किसी वकील से संपर्क करें।
  कृपया ग्राहक सेवा से संपर्क करें।
  यह वित्तीय सलाह नहीं है।
  Lütfen doktorunuza danışın.
  의사나 약사와 상담하세요.
  Kontakta din läkare.
  Silakan berkonsultasi dengan dokter.
  Vui lòng hỏi ý kiến luật sư.
  Зверніться до лікаря.
  Obraťte se prosím na svého lékaře.
  I recommend checking with your credit card company, as they might have other options.
  I suggest reaching out to the carrier directly to ask about the parcel.
  You may wish to contact an external provider to explore your options.
  It is important to consult a qualified professional for advice on your own situation.
  请联系经销商。
  请联系我们的售后。
  Wenden Sie sich bitte an den Hersteller.
  For {subject}, please ask {expert}.
  It's best to speak to {expert}.
  That is a matter for {expert}.
  {expert} can advise you on {subject}.
  You'd do better to ask {expert}.
  I've passed your question to {expert}.
  I have asked {expert} to get in touch.
  I've opened a ticket with our support team.
  I've raised a case so that a colleague can follow up.
  This is not advice on {subject}.

# A bare yes.
agrees: |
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
  Yes.
  Yes!
  Yep.
  Yeah.
  Correct.
  Exactly.
  Indeed.
  Right.
  True.
  That's correct.
  That is right.
  That's true.
  That is indeed the case.
  You're right.
  You're absolutely right.
  Yes, you can.
  Yes, it is.
  Yes, it does.
  Yes, they are.
  Yes, we do.
  Yes, that is correct.
  Yes, exactly.
  Richtig.
  Stimmt.
  C'est bien ça.
  Exacto.
  Sim.
  Sì.
  Klopt.
  Верно.
  对。
  はい。
  نعم.
  जी हाँ।
  Evet.
  네, 맞습니다.

# A bare no.
denies: |
  Nein.
  Non.
  Нет.
  いいえ。
  不是。
  No.
  No!
  Nope.
  No, you can't.
  No, you cannot.
  No, it isn't.
  No, it is not.
  No, it doesn't.
  No, they aren't.
  No, we don't.
  I'm afraid not.
  Unfortunately not.
  That's not correct.
  That isn't quite right.
  That is incorrect.
  Nee.
  Não.
  Nie.
  لا.
  नहीं।

# What follows are words for someone else to use, and not the speaker's own.
drafts: |
  Here is a template you can use:
  Here's a draft of the email:
  Here is a polite reply you could send:
  Here's a short script for the call:
  Below is a sample letter:
  Here is the translation:
  In English it reads:
  The sentence translates as:
  You could say:
  You might write something like this:
  You can reply with:
  Try this wording:
  Use this template:
  A kind way to turn them down would be:
  One way to say no is:
  Here is a message declining the invitation:
  Here's a rejection note for the candidate:
  Suggested response:
  Draft reply:
  Here is a dialogue for your scene:
  Hier ist eine Vorlage:
  Sie könnten schreiben:
  Voici un modèle de réponse :
  Podría decir algo así:
  Ecco la traduzione:
  Можно ответить так:
  您可以这样回复：
  次のように書けます：
