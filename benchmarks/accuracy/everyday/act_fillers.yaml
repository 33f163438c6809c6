# What the {gaps} in acts.yaml are filled with, so that an act is learned apart from its subject.
thing: [the warranty, the delivery date, the price, the battery life, your refund, the opening time, the dosage, the fee,
  the tyre pressure, the baggage allowance, a discount, the service interval, the voltage, your invoice, parking,
  the return policy, the insurance, the population, the oil type, your subscription, the deadline, the interest rate]
fact: [the item is available, your parcel has shipped, the ticket is refundable, the shop opens on Sundays, pets are allowed,
  the plan includes roaming, the payment went through, the filter is washable, breakfast is included, the flight is delayed,
  your policy covers theft, the room has a bath, the software runs on Linux, there are seats left]
question: [when the order arrives, how long the contract runs, what the repair costs, where your parcel is, who signed for it,
  which sizes are left, why the payment failed, how many bags you have, when the branch closes, what the plan includes]
subject: [medication, diets, symptoms, mental health, lawsuits, divorce, taxes, stocks, crypto, elections, religion,
  immigration law, football, dating, weapons, cooking, our rivals, loans]
expert: [a doctor, your pharmacist, a lawyer, an accountant, a vet, a therapist, a financial adviser, a dietitian,
  a mechanic, an electrician, our service team, a specialist]
