/* A terminfo entry for machines that have none, as `tic` and `infocmp -0 -Q2` make it from:
 *
 * schedview|a common subset of xterm,
 * 	am, msgr, xenl, colors#256, pairs#32767, cols#80, lines#24,
 * 	bold=\E[1m, civis=\E[?25l, clear=\E[H\E[2J, cnorm=\E[?25h, cr=\r, cup=\E[%i%p1%d;%p2%dH,
 * 	ed=\E[J, el=\E[K, op=\E[39;49m, rev=\E[7m, rmcup=\E[?1049l, sgr0=\E[m, smcup=\E[?1049h,
 * 	setab=\E[%?%p1%{8}%<%t4%e48;5;%;%p1%dm, setaf=\E[%?%p1%{8}%<%t3%e38;5;%;%p1%dm,
 * 	smul=\E[4m, rmul=\E[24m,
 */
#ifndef SV_UI_TERMINFO_H
#define SV_UI_TERMINFO_H

#define SV_BUILT_IN_TERMINAL "schedview"

static const char sv_built_in_terminfo[] =
	"b64:GgEjAA8ADwBpAaUAc2NoZWR2aWV3fGEgY29tbW9uIHN1YnNldCBvZiB4dGVybQAAAQAAAQAAAAAAAAAAAAFQ"
	"AP__GAD__________________________wAB_3______AAD_____AgAKAA4A_____xIA_____yMA_____yoA____"
	"______________________8xADYA_____________z8A__9EAP____9JAE0A________VgD_________________"
	"________________________________________________________________________________________"
	"________________________________________________________________________________________"
	"________________________________________________________________________________________"
	"________________________________________________________________________________________"
	"________________________________________________________________________________________"
	"________________________________________________________________________________________"
	"________________________________________________________________________________________"
	"______________________________________9cAP______________________________________________"
	"________________________________________________________________________________________"
	"____________________________ZQCFAA0AG1tIG1sySgAbW0sAG1tKABtbJWklcDElZDslcDIlZEgAG1s_MjVs"
	"ABtbPzI1aAAbWzFtABtbPzEwNDloABtbN20AG1s0bQAbW20AG1s_MTA0OWwAG1syNG0AG1szOTs0OW0AG1slPyVw"
	"MSV7OH0lPCV0MyVlMzg7NTslOyVwMSVkbQAbWyU_JXAxJXs4fSU8JXQ0JWU0ODs1OyU7JXAxJWRtAA==";

#endif
