/* exported main */

function main(seconds) {
  delay(seconds);
}
