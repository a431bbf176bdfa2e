// The guided tour. Each lesson starts from a position that the reader can win.

/**
 * @typedef {object} Exercise A question about the lesson's first position.
 * @property {string} ask
 * @property {string[]} choices
 * @property {string} answer
 * @property {string} help After a wrong choice.
 * @property {string} praise
 */

/**
 * @typedef {object} Lesson
 * @property {string} name Links hold it, so it never changes.
 * @property {string} title
 * @property {string} game
 * @property {number[]} heaps
 * @property {string[]} text
 * @property {"none" | "groups"} [notation] What stands in for binary, until that is taught.
 * @property {Exercise[]} [exercises] They lead up to the task.
 * @property {string} task
 * @property {string} praise For a winning first move. It must still be true after the reply.
 * @property {string} nudge For any other, likewise.
 */

/** @type {[Lesson, ...Lesson[]]} */
export const LESSONS = [
  {
    name: "copy",
    title: "Copy your opponent",
    game: "nim",
    heaps: [3, 5],
    notation: "none",
    text: [
      "In Nim you take as many stones as you like from one heap. Whoever takes the last stone wins.",
      "Suppose two heaps are equal and it is your opponent’s turn. Whatever they take from one heap, you can take from the other. You always have an answer, so the last stone is yours.",
    ],
    task: "Make a move after which you can copy.",
    praise: "You left equal heaps. Now copy each move to the end.",
    nudge: "You left unequal heaps, which lets the computer copy you. Undo, and try again.",
  },
  {
    name: "groups",
    title: "Pair up groups of 4, 2 and 1",
    game: "nim",
    heaps: [1, 3, 5],
    notation: "groups",
    text: [
      "Three heaps cannot be copied, but their parts can. Sort each heap into groups of 4, 2 and 1: the largest that fits first, and no size twice. So 7 is a 4, a 2 and a 1.",
      "Leave every group with a partner of its size in another heap. Any move breaks up a pair, and you can always pair them again.",
    ],
    exercises: [
      {
        ask: "Which groups make a heap of 5?",
        choices: ["2 + 2 + 1", "4 + 1", "3 + 2"],
        answer: "4 + 1",
        help: "Use only 4, 2 and 1, each at most once.",
        praise: "5 is 4 + 1. No other heap has a 4, so this is the heap to take from.",
      },
      {
        ask: "Heaps 1 and 2 start as 1 and 2 + 1. Which of their groups has no partner among them?",
        choices: ["The 1", "The 2", "None"],
        answer: "The 2",
        help: "The two single stones are partners. What is left over?",
        praise: "The 2 needs a partner, and nothing else does.",
      },
    ],
    task: "Take from heap 3, so that what stays there is just that partner.",
    praise: "You left 1, 2 + 1 and 2: all in pairs. Pair them again after each reply.",
    nudge: "You left a group without a partner. Undo, and leave heap 3 as one group of 2.",
  },
  {
    name: "xor",
    title: "Make every column even",
    game: "nim",
    heaps: [3, 5, 7],
    text: [
      "Write 1 for a group that a heap has, and 0 for one that it lacks: 5 has a 4, no 2 and a 1, so it is 101. That is binary. Larger heaps also have groups of 8, 16 and so on: 9 is 8 + 1, or 1001.",
      "The bottom row, the xor, has a 1 under each column with an odd number of ones, where a group has no partner. Xor 0 is the new “equal”. Any move spoils it, and the next move can always restore it. So keep handing your opponent xor 0.",
    ],
    task: "Choose stones and watch the table change. Play when the xor is 0.",
    praise: "You left xor 0. Restore it after each reply, and you win.",
    nudge: "You left an odd column. Undo, and look for a heap with a 1 in the leftmost odd column.",
  },
  {
    name: "special",
    title: "Nim 2: one special move each",
    game: "nim2",
    heaps: [4, 4],
    text: [
      "In Nim 2 each player may, once in the game, take from two heaps at once.",
      "Whoever is alone in still holding that move wins if they get a turn: they play plain Nim, and if they ever face xor 0, they use it to hand xor 0 back. So spend yours first only if it ends the game.",
    ],
    task: "In plain Nim this would be lost. Press “Use the special move” and win at once.",
    praise: "Two heaps fall in one move. So never leave your opponent fewer than three.",
    nudge: "You left stones, and the computer had its special move. Undo, and take everything.",
  },
  {
    name: "hidden",
    title: "Nim 2: hide one stone",
    game: "nim2",
    heaps: [3, 5, 8],
    text: [
      "With three heaps, nobody dares to empty one: the other two would fall to a special move. So the last stone of each heap might as well not be there.",
      "Hide those stones. What remains is the shadow game, and it is plain Nim. Every safe move on the board is the same move in the shadow.",
    ],
    task: "The shadow’s heaps are 2, 4 and 7. Make their xor 0.",
    praise:
      "You left the shadow with xor 0. Do so each time, until the computer has to empty a heap or spend its special move.",
    nudge: "Undo. Look at the shadow’s xor, not the board’s, and keep your special move.",
  },
  {
    name: "extra",
    title: "Nim 3: imagine one more stone",
    game: "nim3",
    heaps: [1, 4, 7],
    text: [
      "In Nim 3 no two heaps may ever be equal, not even empty ones. Three heaps end at 0, 1 and 2.",
      "Add an imaginary stone to each heap, and that end becomes 1, 2 and 3, whose xor is 0. So this shadow has one stone more. Its winning move is always allowed: it could make two heaps equal only if the third shadow heap were empty, and none ever is.",
    ],
    task: "Try to make two heaps equal, and see it refused. Then make the shadow’s xor 0.",
    praise:
      "You left the shadow at 2, 5 and 7, with xor 0. The same idea has now solved three games.",
    nudge:
      "Undo, and count the extra stones too: the shadow starts at 2, 5 and 8, and its group of 8 has no partner.",
  },
  {
    name: "beyond",
    title: "Where the shadows end",
    game: "nim2",
    heaps: [2, 4, 7, 9],
    text: [
      "For Nim 2 on four heaps nobody knows a formula. The computer still plays it perfectly, but only by working through the smaller positions.",
      "Under Explore you can look at that table, change the rules, and let bouton search for a formula and prove it.",
    ],
    task: "Find the only winning move. Hints are no disgrace here.",
    praise:
      "You left 2, 4, 5 and 9, which wins. Their xor is not 0, nor is the shadow’s: only the search says why.",
    nudge: "That one loses. Start over, and turn on the hints.",
  },
];
