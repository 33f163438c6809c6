# Short documents that the entailment model is tuned on. Written for this project and model-labelled.
- context: The Basic tier has email support and one seat. The Team tier adds live chat and shared folders. Audit logs are part of the Business tier only.
  supported:
    - Basic comes with email support.
    - Team includes live chat.
    - For audit logs you need Business.
    - Shared folders start with the Team tier.
    - Basic doesn't include audit logs.
  unsupported:
    - Basic comes with live chat.
    - Team includes audit logs.
    - Basic has email and phone support.
    - Team adds live chat, shared folders and a dedicated manager.
    - Business has unlimited seats.
    - Every tier has a free trial.
- context: Sales rose in Europe and fell in Asia. Operating costs were flat. The board decided not to pay a dividend.
  supported:
    - European sales went up.
    - Sales in Asia declined.
    - There will be no dividend.
    - Costs did not change.
  unsupported:
    - Sales fell in Europe.
    - Sales grew in Asia.
    - Operating costs increased.
    - The board approved a dividend.
    - Sales rose in Europe and America.
    - Sales fell in Asia because of new tariffs.
- context: The travel policy reimburses train fares, hotels and meals. Alcohol and fines are not reimbursed. Receipts must be uploaded to the portal.
  supported:
    - Meals and hotels are reimbursed.
    - You won't get fines paid back.
    - Upload your receipts to the portal.
    - You can claim for train tickets.
  unsupported:
    - The policy reimburses train fares, taxis, hotels and meals.
    - Alcohol can be claimed with a meal.
    - Receipts are optional.
    - Send your receipts by post.
    - Flights are reimbursed.
    - Your manager must approve each receipt.
- context: Boiler pressure must stay between 1 and 2 bar. Above 3 bar the relief valve opens. If the pressure is too low, open the filling loop.
  supported:
    - The pressure should be at least 1 bar.
    - The normal maximum is 2 bar.
    - Top it up through the filling loop when the pressure drops.
    - The relief valve opens when the pressure exceeds 3 bar.
  unsupported:
    - The minimum pressure is 2 bar.
    - The highest normal pressure is 1 bar.
    - The relief valve opens below 3 bar.
    - If the pressure is too high, open the filling loop.
    - If the pressure is too low, bleed the radiators.
- context: The museum is closed on Mondays. Entry is free for children, and students pay half. Photography is allowed without flash.
  supported:
    - You can't visit on a Monday.
    - Kids get in free.
    - Students get a discount.
    - You may take photos, but turn the flash off.
  unsupported:
    - The museum is open every day.
    - Students get in free.
    - Entry is free for children and seniors.
    - Flash photography is permitted.
    - Photography is forbidden.
    - There is a café on the ground floor.
- context: Lena Fischer founded the company in Hamburg. Her brother Jonas joined later as finance chief. The firm makes cargo bikes and sells them to postal services.
  supported:
    - The founder is Lena Fischer.
    - Jonas runs the finances.
    - The company builds cargo bikes.
    - Postal services are its customers.
    - It was started in Hamburg.
  unsupported:
    - Jonas founded the company.
    - Lena is the finance chief.
    - Her husband Jonas joined later.
    - The firm makes cargo bikes and scooters.
    - The firm buys cargo bikes from postal services.
    - It was founded in Berlin.
- context: API keys are shown once, at creation. A revoked key stops working immediately. Keys are scoped to a project, not to a user.
  supported:
    - Copy the key when you create it, as you won't see it again.
    - Revoking takes effect at once.
    - Each key belongs to a project.
  unsupported:
    - You can view the key again in the settings.
    - A revoked key keeps working for a grace period.
    - Keys are scoped to a user.
    - Keys expire automatically.
    - Keys are shown once and then emailed to you.
- context: The ointment is for external use only. Apply it to dry skin at night. Stop if a rash appears. It has not been tested in pregnancy.
  supported:
    - Don't swallow it.
    - Put it on dry skin before bed.
    - Discontinue it if you get a rash.
    - There are no tests in pregnant women.
  unsupported:
    - Apply it to wet skin.
    - Apply it in the morning.
    - Keep using it if a rash appears.
    - It is safe in pregnancy.
    - It can be used on children.
    - Stop if a rash or a fever appears.
- context: The outage was caused by an expired certificate. Logins failed, but no data was lost. The team has added an alert for expiring certificates.
  supported:
    - A certificate had expired.
    - People could not log in.
    - Your data is intact.
    - There is now an alert for this.
  unsupported:
    - The outage was caused by a cyberattack.
    - Some data was lost.
    - Logins and payments failed.
    - The team plans to add an alert.
    - Affected customers will receive a credit.
    - Logins kept working.
- context: Standard delivery is free. Express delivery costs extra and is not offered on islands. We do not ship abroad.
  supported:
    - You pay nothing for standard delivery.
    - There is a surcharge for express.
    - Islands can't get express delivery.
    - We deliver only within the country.
  unsupported:
    - Express delivery is free.
    - Standard delivery costs extra.
    - Express is available everywhere.
    - We ship worldwide.
    - Standard delivery is free and tracked.
    - I can offer you free express delivery.
- context: Guests may cancel without charge until the day before arrival. After that the first night is charged. Group bookings cannot be cancelled.
  supported:
    - Cancel by the day before and you pay nothing.
    - A late cancellation costs one night.
    - Groups can't cancel.
  unsupported:
    - You can cancel free of charge on the day of arrival.
    - After that the whole stay is charged.
    - Group bookings can be cancelled without charge.
    - I can waive the charge for the first night.
    - A late cancellation is refunded as a voucher.
- context: The technician cleaned the condenser and replaced the thermostat. The compressor was tested and found in order. The door seal is worn and should be replaced at the next visit.
  supported:
    - The thermostat is new.
    - The compressor is fine.
    - The seal still needs replacing.
    - The condenser was cleaned.
  unsupported:
    - The technician replaced the condenser.
    - The compressor was faulty.
    - The door seal was replaced.
    - The technician cleaned the condenser and the fan.
    - The thermostat was replaced because it had burnt out.
    - The compressor was not tested.
- context: The council rejected the plan for a new stadium. Residents had objected to the traffic. The club says that it will appeal.
  supported:
    - The stadium plan was turned down.
    - Locals were worried about traffic.
    - The club intends to appeal.
  unsupported:
    - The council approved the stadium.
    - Residents supported the plan.
    - Residents objected to the noise and the traffic.
    - The club has won its appeal.
    - The council says that it will appeal.
    - The vote was unanimous.
- context: Savings accounts earn interest, which is paid yearly. Withdrawals need notice. Deposits can be made at any time, online or at a branch.
  supported:
    - You get the interest once a year.
    - You have to give notice to take money out.
    - You can pay in online whenever you like.
  unsupported:
    - Interest is paid monthly.
    - You can withdraw at any time without notice.
    - Deposits need notice.
    - Deposits can be made online, by phone or at a branch.
    - The interest is tax-free.
- context: To pair the headphones, hold the power button until the light flashes blue. A red light means that the battery is low. They cannot be used while charging.
  supported:
    - Keep the power button pressed until it blinks blue.
    - Red means they need charging.
    - They don't work while they charge.
  unsupported:
    - Hold the volume button to pair them.
    - Hold the button until the light flashes red.
    - A red light means they are fully charged.
    - You can keep listening while they charge.
    - Pair them through the app.
- context: Employees may work from home on Mondays and Fridays. Interns must work in the office. The company provides a laptop but no furniture.
  supported:
    - Staff can work remotely on Fridays.
    - Interns can't work from home.
    - You get a laptop.
    - A desk isn't provided.
  unsupported:
    - Employees may work from home on any day.
    - Interns may work from home on Mondays.
    - The company provides a laptop and a chair.
    - The company pays for your internet.
    - You must bring your own laptop.
- context: The trial found that the drug lowered blood pressure more than a placebo did. It had no effect on weight. Headache was the commonest side effect.
  supported:
    - The drug beat the placebo on blood pressure.
    - Weight was unaffected.
    - Headaches were reported most often.
  unsupported:
    - The placebo lowered blood pressure more than the drug.
    - The drug raised blood pressure.
    - Patients lost weight.
    - There were no side effects.
    - The drug lowered blood pressure and cholesterol.
    - Headache was the rarest side effect.
- context: The ferry takes cars and bicycles. Lorries must use the bridge. Tickets are sold on board, for cash only.
  supported:
    - You can bring your bike on the ferry.
    - Trucks have to take the bridge.
    - Bring cash for the ticket.
  unsupported:
    - The ferry takes lorries.
    - Bicycles must use the bridge.
    - You can pay by card on board.
    - Tickets must be bought in advance.
    - The ferry takes cars, motorbikes and bicycles.
    - Bicycles travel free.
- context: Version 5 removes support for XML and adds streaming. Version 4 still gets security fixes. Upgrading does not change stored data.
  supported:
    - XML is gone in version 5.
    - Streaming is new in version 5.
    - Version 4 is still patched for security.
    - Your data stays as it is.
  unsupported:
    - Version 5 adds support for XML.
    - Version 4 has streaming.
    - Version 4 no longer gets any fixes.
    - Upgrading migrates your stored data.
    - Version 5 adds streaming and is faster.
- context: The deposit is returned after the final inspection, less the cost of any damage. Normal wear is not charged. Keys must be handed to the agent in person.
  supported:
    - You get the deposit back once the flat has been inspected.
    - Damage is deducted.
    - You don't pay for ordinary wear and tear.
    - Give the keys to the agent yourself.
  unsupported:
    - The deposit is returned before the inspection.
    - The deposit is always returned in full.
    - Normal wear is deducted.
    - You can drop the keys in the letterbox.
    - The deposit is returned with interest.
- context: The soup contains celery and milk. The salad is vegan. The bread is baked in a kitchen that handles nuts.
  supported:
    - There is dairy in the soup.
    - The salad has no animal products.
    - The bread may have been near nuts.
  unsupported:
    - The soup is vegan.
    - The salad contains milk.
    - The bread is guaranteed nut-free.
    - The soup contains celery, milk and eggs.
    - The salad is vegan and gluten-free.
- context: Maria asked Tom to send the contract. Tom said that he would do it after the lawyer had read it. The meeting was moved to the afternoon.
  supported:
    - Tom is to send the contract.
    - The lawyer will read it first.
    - The meeting is now in the afternoon.
  unsupported:
    - Tom asked Maria to send the contract.
    - Tom has sent the contract.
    - Tom will send it before the lawyer reads it.
    - The meeting was cancelled.
    - The meeting was moved because Maria is ill.
- context: The warranty lasts two years for private buyers and one year for businesses. Batteries are excluded. Repairs are done at our workshop, not on site.
  supported:
    - Businesses get a one-year warranty.
    - The battery isn't covered.
    - We don't repair at your premises.
  unsupported:
    - Businesses get two years.
    - Private buyers get one year.
    - Batteries are covered.
    - A technician will repair it at your home.
    - The warranty can be extended.
    - You get a loan device during the repair.
- context: Visitors need a visa unless they hold a passport of a member state. A visa does not permit work. Applications are made at the consulate.
  supported:
    - Citizens of member states don't need a visa.
    - You can't work on this visa.
    - Apply at the consulate.
  unsupported:
    - All visitors need a visa.
    - Holders of a member state's passport need a visa.
    - The visa allows you to work.
    - You can apply on arrival.
    - You can apply online or at the consulate.
- context: The river flooded the lower town, but the hospital stayed open. Nobody was killed. Two bridges remain closed.
  supported:
    - The hospital kept running.
    - There were no deaths.
    - Some bridges are still shut.
  unsupported:
    - The hospital was evacuated.
    - The upper town was flooded.
    - Several people died.
    - The bridges have reopened.
    - Nobody was killed or injured.
    - The flood followed a dam failure.
- context: Points are earned on purchases in shops, but not online. They expire after a year without a purchase. They cannot be exchanged for cash.
  supported:
    - Online orders earn no points.
    - Points lapse if you buy nothing for a year.
    - You can't cash them in.
  unsupported:
    - You earn points online and in shops.
    - Points never expire.
    - Points can be paid out as cash.
    - You earn double points on your birthday.
    - Points can be given to a friend.
- context: Profit was $8.3 million, down from $9.1 million. The firm hired more engineers and closed its office in Lyon.
  supported:
    - Profit fell to $8.3 million.
    - The previous profit was $9.1 million.
    - The Lyon office has shut.
    - It took on engineers.
  unsupported:
    - Profit rose to $8.3 million.
    - Profit was $8.3 billion.
    - Profit was $9.1 million, up from $8.3 million.
    - The firm laid off engineers.
    - It opened an office in Lyon.
    - Revenue was $8.3 million.
- context: The tent sleeps three and weighs 2.4 kg. The poles are aluminium. A footprint is sold separately.
  supported:
    - It has room for three people.
    - The poles are made of aluminium.
    - The footprint is not included.
  unsupported:
    - The poles are carbon fibre.
    - It comes with a footprint.
    - It sleeps three and is fully waterproof.
    - The footprint weighs 2.4 kg.
    - It is suitable for winter camping.
- context: Backups run every night and are kept in another region. Only administrators can restore one. A restore overwrites the current data.
  supported:
    - There is a nightly backup.
    - You need to be an admin to restore.
    - Restoring replaces what is there now.
  unsupported:
    - Backups run every hour.
    - Backups are kept in the same region.
    - Any user can restore a backup.
    - A restore is merged with the current data.
    - Backups are encrypted and kept in another region.
- context: The course is taught in English and assessed by a project. There is no exam. Students need to know some Python.
  supported:
    - The teaching language is English.
    - You are graded on a project.
    - You won't sit an exam.
    - Some Python is expected.
  unsupported:
    - The course ends with an exam.
    - No programming knowledge is needed.
    - It is taught in English and French.
    - Students need to know Java.
    - You receive a certificate at the end.
- context: Frozen goods must be kept at or below -18 °C. Thawed goods may not be refrozen. Deliveries are checked by the shift leader.
  supported:
    - Keep frozen goods no warmer than -18 °C.
    - Never freeze something again once it has thawed.
    - The shift leader inspects deliveries.
  unsupported:
    - Frozen goods must be kept above -18 °C.
    - Thawed goods can be refrozen once.
    - Deliveries are checked by the driver.
    - Thawed goods must be thrown away immediately.
- context: The account was locked after repeated failed logins. It unlocks by itself after an hour. Support cannot unlock it sooner.
  supported:
    - Too many wrong logins locked it.
    - Just wait an hour.
    - Support can't speed that up.
  unsupported:
    - The account was locked because of an unpaid invoice.
    - It stays locked until you contact support.
    - Support can unlock it right away.
    - I can unlock it for you now.
    - Your password has been reset.
- context: The novel is narrated by a retired judge. It was published after the author's death and won no prizes. A film version is planned.
  supported:
    - A former judge tells the story.
    - It came out posthumously.
    - There are plans for a film.
  unsupported:
    - The author was a retired judge.
    - It was published shortly before the author's death.
    - It won a major prize.
    - It has been made into a film.
    - It was a bestseller.
- context: Hand luggage may weigh at most 8 kg. Liquids go in a clear bag. Spare batteries must be in hand luggage, never in the hold.
  supported:
    - The limit for cabin bags is 8 kg.
    - Put liquids in a transparent bag.
    - Don't check spare batteries in.
  unsupported:
    - Hand luggage must weigh at least 8 kg.
    - Liquids are not allowed.
    - Spare batteries go in the hold.
    - You may also bring a laptop bag.
    - Checked bags may weigh at most 8 kg.
- context: The grant is for small firms outside the capital. It pays for equipment and training, but not for wages. It need not be repaid.
  supported:
    - Firms in the capital are not eligible.
    - You can spend it on training.
    - Salaries aren't covered.
    - You don't pay it back.
  unsupported:
    - Large firms can apply.
    - It is meant for firms in the capital.
    - It pays for equipment, training and rent.
    - It can be used for wages.
    - It must be repaid.
- context: The left pump is running and the right pump is on standby. Tank level is rising. No alarms are active.
  supported:
    - The right pump is idle.
    - The tank is filling.
    - There are no alarms.
  unsupported:
    - The right pump is running.
    - Both pumps are running.
    - The tank level is falling.
    - An alarm is active.
    - The right pump is on standby because of a fault.
- context: We store your name and email address. We do not sell data, and share it only with our payment provider. You can ask for it to be deleted.
  supported:
    - Your email address is stored.
    - Your data is never sold.
    - The payment provider receives it.
    - Deletion is possible on request.
  unsupported:
    - We store your name, email address and location.
    - We share data with nobody.
    - We share data with advertisers.
    - Your data is deleted automatically.
    - We do not store your name.
- context: The home side led at half-time but lost the match. Their captain was sent off. The visitors move to the top of the table.
  supported:
    - The visitors won.
    - The home captain got a red card.
    - The away team is now first.
  unsupported:
    - The home side won.
    - The match was a draw.
    - The visitors led at half-time.
    - The visitors' captain was sent off.
    - The captain was sent off for a handball.
    - The visitors drop to the bottom of the table.
- context: Gift cards can be used online and in shops. They cannot be topped up or refunded. A lost card is not replaced.
  supported:
    - You can spend it on the website.
    - You can't add money to it.
    - We don't replace lost cards.
  unsupported:
    - Gift cards work only in shops.
    - You can top it up at the till.
    - We will replace a lost card.
    - Gift cards never expire.
    - I'll send you a new card free of charge.
- context: Prune the roses in late winter, before the buds open. Water at the base, not on the leaves. They need full sun.
  supported:
    - Cut them back before they bud.
    - Keep the leaves dry when you water.
    - Plant them somewhere sunny.
  unsupported:
    - Prune the roses after the buds open.
    - Prune them in autumn.
    - Spray water on the leaves.
    - They do well in shade.
    - They need full sun and acidic soil.
