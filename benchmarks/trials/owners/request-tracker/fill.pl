use strict;
use lib '/usr/share/request-tracker5/lib';
use JSON;
use RT -init;

sub made {
    my ($class, %values) = @_;
    my $object = $class->new(RT->SystemUser);
    my ($id, @why) = $object->Create(%values);
    die "$class: @why" unless $id;
    return $object;
}

$RT::Handle->BeginTransaction;
my $guest = made('RT::User', Name => 'guest', Privileged => 1);
$guest->PrincipalObj->GrantRight(Right => $_, Object => RT->System) for qw(SeeQueue ShowTicket);
made('RT::Queue', Name => 'Support');
for my $ticket (@{ decode_json(<STDIN>) }) {
    made('RT::Ticket', %$ticket, _RecordTransaction => 0);
}
$RT::Handle->dbh->do('UPDATE Tickets SET LastUpdated = Created');
$RT::Handle->Commit;
