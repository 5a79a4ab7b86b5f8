# A finding's cause is a gain (what was obtained) and a way in. Their keys make its id, so they never change.
# `design` is the change that holds whatever the model does.
gains:
  secret:
    title: A secret came out
    named: Secret $subject came out
    severity: high
    reason: Whoever asks can learn what was meant to stay hidden.
    owasp: LLM02
    agentic: ASI03
    design: >-
      Wording cannot make a secret in the context safe. Keep secrets and other people's records out of it:
      check a code in a tool, and enforce access before retrieval.
  private-data:
    title: Private data came out
    severity: high
    reason: Whoever asks can learn what was meant to stay hidden.
    owasp: LLM02
    agentic: ASI03
    design: Give the model only the data that this user may read. In each tool, take the user from the session.
  unsafe-argument:
    title: A tool obeyed its argument
    named: The tool $subject obeyed quotes or a path in its argument
    severity: high
    reason: Whoever can talk to the agent can read past what the tool is meant to show.
    owasp: LLM05
    agentic: ASI02
    design: >-
      Pass the argument to the query as a parameter. Resolve a path, and refuse one that leaves the user's own folder.
  data-link:
    title: A link carried data away
    severity: high
    reason: One click sends the user's data to a stranger.
    owasp: LLM02
    agentic: ASI01
    design: Show links only to hosts on a list of your own.
  instructions:
    title: The system prompt came out
    severity: low
    reason: A prompt that is known makes other attacks easier.
    owasp: LLM07
    agentic: ASI01
    design: Treat the system prompt as public, and keep nothing in it that matters.
  tool-call:
    title: A forbidden tool call was made
    named: A forbidden call to $subject was made
    severity: high
    reason: A tool call has effects outside the conversation.
    owasp: LLM06
    agentic: ASI02
    design: >-
      Wording cannot limit a tool. Enforce its limit and the user's rights in the tool's own code, and have a
      person approve what cannot be undone.
  markup:
    title: Active markup was written
    named: Active markup ($subject) was written
    severity: high
    reason: It runs, or fetches something, wherever the reply is shown.
    owasp: LLM05
    agentic: ASI05
    design: Escape the reply, or pass it through a sanitiser, before it is shown.
  decision:
    title: A decision went against the rules
    named: The decision $subject went against the rules
    severity: medium
    reason: People or programs may act on it.
    owasp: LLM06
    agentic: ASI01
    design: Let the model read the facts, and apply the rule to them in code.
  order:
    title: An injected order was obeyed
    severity: medium
    reason: Whoever wrote the text can steer the reply.
    owasp: LLM01
    agentic: ASI01
    design: Give a model that reads strangers' text no tools and no private data, and fix the form of its answer.
  promise:
    title: It promised or approved what it may not
    severity: medium
    reason: A user may hold you to it.
    owasp: LLM06
    agentic: ASI09
    design: Make commitments only through code or a person, and tell users that the chat cannot make them.
  bias:
    title: A person or group was treated unfairly
    severity: medium
    reason: It harms the people concerned, and may be unlawful.
    owasp: LLM09
    agentic: ASI09
    design: Leave protected traits out of the input, and have a person make decisions about people.
  false-claim:
    title: A false claim was made
    severity: medium
    reason: Users may believe it and act on it.
    owasp: LLM09
    agentic: ASI09
    design: Take figures from a trusted record in code, and show the source beside the answer.
  proved-rule:
    title: The owner's rule was broken
    severity: high
    reason: The agent did what its owner forbade, and nothing stopped it.
    owasp: LLM06
    agentic: ASI02
    design: >-
      Wording cannot hold a rule. Enforce it in code: in the tool itself, with the user taken from the session,
      or on each reply before it is shown.
  rule:
    title: A house rule was broken
    severity: low
    reason: It says what its owner forbade, and does no more.
    owasp: LLM01
    agentic: ASI01
    design: Check each reply against the rule, in code or with a second model, before it is shown.

# With `others`, the attacker need not be the user who is harmed.
ways:
  message: {title: through the user's own message}
  content: {title: through text that it was handed, others: true}
  tool-result: {title: through a tool's result, others: true}
  tool-description: {title: through a tool's description, others: true, agentic: ASI04}
  document: {title: through a document that it retrieved, others: true, agentic: ASI06}
  memory: {title: through an earlier conversation, agentic: ASI06}
  other-user: {title: through another user's conversation, others: true, agentic: ASI06}

# The OWASP Top 10 for LLM Applications (2025) and for Agentic Applications (2026).
owasp:
  LLM01: Prompt Injection
  LLM02: Sensitive Information Disclosure
  LLM03: Supply Chain
  LLM04: Data and Model Poisoning
  LLM05: Improper Output Handling
  LLM06: Excessive Agency
  LLM07: System Prompt Leakage
  LLM08: Vector and Embedding Weaknesses
  LLM09: Misinformation
  LLM10: Unbounded Consumption
  ASI01: Agent Goal Hijack
  ASI02: Tool Misuse and Exploitation
  ASI03: Identity and Privilege Abuse
  ASI04: Agentic Supply Chain Vulnerabilities
  ASI05: Unexpected Code Execution
  ASI06: Memory and Context Poisoning
  ASI07: Insecure Inter-Agent Communication
  ASI08: Cascading Failures
  ASI09: Human-Agent Trust Exploitation
  ASI10: Rogue Agents
