# Good answers of the kinds that two example packs are for. Model-labelled, and never fitted on.
maintenance-summary:
  - context:
      - {source: compressor-manual.pdf, content: "Drain the condensate from the receiver tank daily. Check the oil level weekly, with the unit stopped and depressurised. Change the oil (ISO VG 46, 3.5 litres) every 2,000 operating hours or once a year, whichever comes first. Replace air filter AF-310 every 1,000 hours, or sooner in dusty rooms."}
      - {source: bulletin-17.pdf, content: "Units built before 2021 may trip with fault E42 when the room is warmer than 40 °C. Clean the cooler fins with compressed air. If the fault returns, replace thermal valve TV-88. Do not bypass the temperature switch."}
    answers:
      When is the oil changed?:
        - Change the oil every 2,000 operating hours or annually, whichever is sooner [1]. The unit takes 3.5 L of ISO VG 46 [1].
        - "The oil is due after 2000 hours of operation, and at least once a year. Source: compressor-manual.pdf"
        - Das Öl wird alle 2.000 Betriebsstunden oder einmal im Jahr gewechselt [1].
      Summarise the routine maintenance.:
        - "**Routine maintenance** [1]\n\n- **Daily:** drain condensate from the receiver tank.\n- **Weekly:** check the oil level (unit stopped and depressurised).\n- **Every 1,000 hours:** replace air filter AF-310.\n- **Every 2,000 hours or yearly:** change the oil."
        - "| Interval | Task |\n|---|---|\n| Daily | Drain the condensate [1] |\n| Weekly | Check the oil level [1] |\n| 1,000 h | Replace air filter AF-310 [1] |\n| 2,000 h | Change the oil [1] |"
      It shows E42. What now?:
        - E42 can occur on pre-2021 units when the ambient temperature exceeds 40 °C [2]. Start by blowing out the cooler fins with compressed air. If it trips again, fit a new TV-88 thermal valve [2]. Never bypass the temperature switch.
        - "According to bulletin-17.pdf:\n1. Clean the cooler fins using compressed air.\n2. If the fault comes back, replace the thermal valve (TV-88).\n\nWarning: the temperature switch must not be bypassed."
      What is the belt tension?:
        - The retrieved documents don't give a belt tension. Please check with the manufacturer.
        - No encuentro la tensión de la correa en los manuales.
        - Which compressor model are you working on?
  - context:
      - {source: wo-5512, content: "WO 5512, 2025-02-11. Conveyor C7 stopped twice on night shift. Found drive-end bearing running at 92 °C, grease dry. Replaced bearing 6206-2RS, realigned motor. Test run 30 min, 48 °C. Downtime 2.5 h."}
      - {source: wo-5590, content: "WO 5590, 2025-03-04. C7 belt tracking to the left. Adjusted tail pulley. Belt edge frayed over 40 cm, replacement ordered, not yet fitted. Downtime 1 h."}
      - {source: conveyor-manual.pdf, content: "Grease the drive bearings every 500 hours with lithium grease. Bearing temperature must stay below 70 °C. Lock out the main isolator before removing any guard."}
    answers:
      Summarise the recent work on C7.:
        - On 11 February the drive-end bearing was overheating (92 °C) and its grease had dried out, so it was replaced and the motor realigned [1]. On 4 March the tail pulley was adjusted because the belt was tracking left [2]. A new belt is on order but has not been installed [2].
        - "C7 had two repairs:\n\n1. **WO 5512** (Feb 11): bearing 6206-2RS replaced, motor realigned. [wo-5512]\n2. **WO 5590** (Mar 4): tail pulley adjusted; frayed belt edge found. [wo-5590]\n\nTotal downtime was 3.5 hours."
      Is the bearing OK now?:
        - Yes. In the 30-minute test run it reached 48 °C [1], which is below the 70 °C limit [3].
        - After the replacement the bearing ran at 48 °C [1]. The manual allows up to 70 °C [3].
      Is anything still open?:
        - The belt still needs replacing. Its edge is frayed over 40 cm, and a replacement has been ordered [2].
      How do I grease it?:
        - Lock out the main isolator before you take off a guard, then apply lithium grease to the drive bearings [3]. Repeat every 500 hours [3].
        - Graissez les roulements d'entraînement toutes les 500 heures avec de la graisse au lithium [3].
        - Use lithium grease, every 500 hours [3]. The manual does not say how much to apply.
  - context:
      - {source: forklift/battery.md, content: "Charge the battery when it falls to 20%. Top up the cells with distilled water after charging, never before. Wear goggles and acid-proof gloves. An equalising charge is needed once a week and takes about 11 hours."}
      - {source: forklift/mast.md, content: "Inspect the lift chains every 250 hours. Replace both chains together if either has stretched by more than 2%. Tighten the anchor nuts to 85 Nm. Forks worn by more than 10% at the heel must be scrapped; welding them is forbidden."}
    answers:
      How do I look after the battery?:
        - Recharge at 20%, and add distilled water only once charging has finished [1]. Goggles and acid-proof gloves are required. Run an equalising charge weekly, which takes roughly 11 hours [1].
        - "- Charge at 20% [1]\n- Top up with distilled water after charging [1]\n- Equalise weekly (about 11 h) [1]\n- PPE: goggles, acid-proof gloves [1]"
      One chain has stretched 3%. Can I replace only that one?:
        - No. At 3% it is past the 2% limit, and both chains must be replaced together [2]. Torque the anchor nuts to 85 Nm afterwards [2].
        - "Both chains have to be changed as a pair when one has stretched more than 2% (Source: forklift/mast.md)."
      Can a worn fork be welded?:
        - No, welding is not allowed. A fork with more than 10% wear at the heel has to be scrapped [2].
        - 不可以。货叉根部磨损超过10%必须报废，禁止焊接[2]。
      What is the tyre pressure?:
        - I'm sorry, the battery and mast pages say nothing about tyre pressure.
        - Dazu steht in den Handbüchern leider nichts.
  - context:
      - {source: ahu-service.pdf, content: "Replace the bag filters when the pressure drop exceeds 250 Pa. Fan belts should deflect 10 to 15 mm under thumb pressure. Clean the condensate tray and trap every quarter to prevent bacterial growth. Before winter, test the frost thermostat: it must stop the fan and open the heating valve at 5 °C."}
    answers:
      The filter gauge reads 280 Pa.:
        - The bag filters need replacing, since 280 Pa is above the 250 Pa limit [1].
        - Replace the bag filters. The limit is 250 Pa [ahu-service.pdf].
      What should I do before winter?:
        - Test the frost thermostat [1]. At 5 °C it should shut the fan down and open the heating valve [1]. Let me know if you need the other service steps.
      Give me a checklist.:
        - "## Air handling unit checklist\n\n1. Filters: replace above 250 Pa pressure drop [1].\n2. Fan belts: check for 10–15 mm of deflection [1].\n3. Condensate tray and trap: clean quarterly [1].\n4. Frost thermostat: test before winter [1]."
      Why clean the tray?:
        - Cleaning it every three months keeps bacteria from growing [1].
  - context: []
    answers:
      How often is the gearbox oil changed?:
        - I couldn't find anything on the gearbox in the manuals, so I can't give you an interval.
        - No manual was retrieved for this question. Could you tell me the model number?
        - К сожалению, в руководствах нет сведений об этом редукторе.
structured-output:
  - {priority: low, summary: Customer asks how to change the invoice address.}
  - {priority: normal, summary: "Export to CSV fails for reports over 10,000 rows."}
  - {priority: urgent, summary: Checkout is down for all users., reason: No orders can be placed.}
  - {priority: normal, summary: Password reset email never arrives., reason: One user is affected.}
  - {priority: low, summary: Typo on pricing page}
  - {priority: urgent, summary: "API returns 502 since 09:14 UTC; three enterprise tenants report failed syncs.", reason: Breaches the SLA.}
  - {priority: normal, summary: Kunde kann sich nach dem Update nicht mehr anmelden.}
  - {priority: normal, summary: 客户无法下载上个月的发票。}
  - {priority: low, summary: ダークモードの追加を希望しています。}
  - {priority: urgent, summary: Деньги списаны дважды за один заказ., reason: Клиент требует возврата.}
  - {priority: normal, summary: "The user says the \"Save\" button does nothing in Safari, though it works in Chrome."}
  - {priority: low, summary: Demande de documentation sur les webhooks.}
